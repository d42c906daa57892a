#pragma once

#include <string>

#include "lineage/fields.h"
#include "lineage/graph/why.h"
#include "report/painter.h"

namespace fireline::lineage {

struct Tree {
  const Graph& graph;
  Spot root;
  Direction direction = Direction::kUpstream;
  int depth = 100;
};

std::string LabelOf(const Graph& graph, const Spot& spot);
Json JsonOf(const Graph& graph, const Spot& spot);
Json JsonOf(const JobRun& run);

/// Each line starts with `margin`.
std::string RenderTree(const Tree& tree, const Painter& paint, const std::string& margin = "");
Json JsonOf(const Tree& tree);
std::string RenderMermaid(std::span<const Tree> trees);

std::string RenderDiagnosis(const Diagnosis& diagnosis, const Painter& paint);
Json JsonOf(const Diagnosis& diagnosis);

}  // namespace fireline::lineage
