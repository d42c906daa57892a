#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "report/html/html.h"

namespace fireline::html {

struct GraphNode {
  std::string name;
  std::string label;  ///< As for `Badge`.
  std::string note;
  std::string link;  ///< Empty if it leads nowhere.
  std::vector<std::size_t> inputs;
};

/// Boxes in the colours of their labels, each to the right of its inputs.
Html GraphPicture(std::span<const GraphNode> nodes);

}  // namespace fireline::html
