#include <map>
#include <set>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/text.h"
#include "report/lineage/lineage_report.h"

namespace fireline::lineage {
namespace {

std::string StepsInWords(const Link& link) {
  std::vector<std::string> words;
  for (const Step step : link.steps)
    words.push_back(ReplaceAll(AsciiLower(SubtypeOf(step)), "_", " "));
  return fmt::to_string(fmt::join(words, ", "));
}

void DrawBranches(const Graph& graph, std::span<const Branch> branches, const Painter& paint,
                  const std::string& margin, std::string& text) {
  for (const Branch& branch : branches) {
    const bool is_last = &branch == &branches.back();
    const std::string steps = StepsInWords(branch.link);
    const std::string how =
        fmt::format("{}{}in {}{}", steps, steps.empty() ? "" : " ",
                    Printable(branch.link.writer.job), branch.is_repeat ? "; shown elsewhere" : "");
    text += fmt::format("{}{} {}  {}\n", margin, is_last ? "└─" : "├─",
                        Printable(LabelOf(graph, branch.link.to)), paint.Faint(how));
    DrawBranches(graph, branch.branches, paint, margin + (is_last ? "   " : "│  "), text);
  }
}

Json JsonOfBranches(const Graph& graph, std::span<const Branch> branches, const char* key) {
  Json all = Json::array();
  for (const Branch& branch : branches) {
    Json json = JsonOf(graph, branch.link.to);
    json["steps"] = Json::array();
    for (const Step step : branch.link.steps)
      json["steps"].push_back({{"type", TypeOf(step)}, {"subtype", SubtypeOf(step)}});
    json["via"] = JsonOf(branch.link.writer);
    if (branch.is_repeat) json["repeat"] = true;
    json[key] = JsonOfBranches(graph, branch.branches, key);
    all.push_back(std::move(json));
  }
  return all;
}

/// Mermaid has entities for every character that could end a label.
std::string MermaidText(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text))
    escaped +=
        std::string_view("\"#<>&`|%").contains(c) ? fmt::format("#{};", int{c}) : std::string(1, c);
  return '"' + escaped + '"';
}

class Chart {
 public:
  void Add(const Tree& tree, const Spot& from, std::span<const Branch> branches) {
    const std::size_t near = NodeOf(tree.graph, from);
    for (const Branch& branch : branches) {
      const std::size_t far = NodeOf(tree.graph, branch.link.to);
      const bool is_upstream = tree.direction == Direction::kUpstream;
      text_ += fmt::format("  n{} {}|{}| n{}\n", is_upstream ? far : near,
                           branch.link.IsDirect() ? "-->" : "-.->",
                           MermaidText(branch.link.writer.job), is_upstream ? near : far);
      Add(tree, branch.link.to, branch.branches);
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::size_t NodeOf(const Graph& graph, const Spot& spot) {
    const auto [node, is_new] = nodes_.try_emplace(spot, nodes_.size());
    if (is_new)
      text_ += fmt::format("  n{}[{}]\n", node->second, MermaidText(LabelOf(graph, spot)));
    return node->second;
  }

  std::map<Spot, std::size_t> nodes_;
  std::string text_ = "flowchart LR\n";
};

std::vector<Branch> BranchesOfTree(const Tree& tree) {
  return BranchesOf(tree.graph, tree.root, tree.direction, tree.depth);
}

}  // namespace

std::string LabelOf(const Graph& graph, const Spot& spot) {
  return graph.NameOf(spot.dataset) + (spot.column.empty() ? "" : '.' + spot.column);
}

Json JsonOf(const JobRun& run) {
  return {{"job", run.job},
          {"run", run.run},
          {"application", run.application},
          {"at", FormatInstant(run.at)}};
}

Json JsonOf(const Graph& graph, const Spot& spot) {
  Json json = {{"dataset", graph.NameOf(spot.dataset)}};
  if (!spot.column.empty()) json["column"] = spot.column;
  if (const std::optional<JobRun> writer = graph.WriterOf(spot.dataset))
    json["written_by"] = JsonOf(*writer);
  return json;
}

std::string RenderTree(const Tree& tree, const Painter& paint, const std::string& margin) {
  std::string text = margin + paint.Bold(Printable(LabelOf(tree.graph, tree.root))) + '\n';
  DrawBranches(tree.graph, BranchesOfTree(tree), paint, margin, text);
  return text;
}

Json JsonOf(const Tree& tree) {
  const char* key = tree.direction == Direction::kUpstream ? "upstream" : "downstream";
  Json json = JsonOf(tree.graph, tree.root);
  json[key] = JsonOfBranches(tree.graph, BranchesOfTree(tree), key);
  return json;
}

std::string RenderMermaid(std::span<const Tree> trees) {
  Chart chart;
  for (const Tree& tree : trees) chart.Add(tree, tree.root, BranchesOfTree(tree));
  return chart.text();
}

}  // namespace fireline::lineage
