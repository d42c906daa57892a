#include "lineage/log/plan_text.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>

#include "core/text.h"

namespace fireline::lineage {
namespace {

/// The `12` of text that starts with `(12)`.
std::optional<std::size_t> OperatorNumber(std::string_view text) {
  if (!text.starts_with('(')) return std::nullopt;
  std::size_t number = 0;
  const auto [end, failure] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
  if (failure != std::errc() || !text.substr(end - text.data()).starts_with(')'))
    return std::nullopt;
  return number;
}

}  // namespace

std::string_view PrintedNode::Field(std::string_view key) const {
  const auto found = fields.find(key);
  return found == fields.end() ? std::string_view() : found->second;
}

std::vector<PrintedNode> ParsePlanText(std::string_view text) {
  std::map<std::size_t, PrintedNode> numbered;
  std::vector<std::pair<std::size_t, std::size_t>> ancestors;  // Indentation and number.
  PrintedNode* detailed = nullptr;
  bool in_tree = true;
  for (const auto part : std::views::split(text.substr(0, text.find("\n===== Sub")), '\n')) {
    const std::string_view line(part);
    if (const std::optional<std::size_t> number = OperatorNumber(line)) {
      in_tree = false;
      detailed = numbered.contains(*number) ? &numbered[*number] : nullptr;
      if (detailed != nullptr)
        detailed->name =
            TrimBlanks(line.substr(0, line.find(" [codegen")).substr(line.find(')') + 1));
    } else if (const std::size_t colon = line.find_first_of(":["); !in_tree) {
      if (detailed != nullptr && line.contains(": ")) {
        detailed->fields.emplace(TrimBlanks(line.substr(0, colon)),
                                 line.substr(line.find(": ") + 2));
      }
    } else if (const auto own =
                   OperatorNumber(line.substr(std::min(line.rfind('('), line.size())))) {
      const std::size_t depth = line.find_first_not_of(" :+-");
      while (!ancestors.empty() && ancestors.back().first >= depth) ancestors.pop_back();
      if (!ancestors.empty()) numbered[ancestors.back().second].children.push_back(*own);
      numbered[*own];
      ancestors.emplace_back(depth, *own);
    }
  }
  // Spark numbers a child before its parent.
  std::map<std::size_t, std::size_t> positions;
  std::vector<PrintedNode> nodes;
  for (auto& [number, node] : numbered) {
    std::erase_if(node.children, [&](std::size_t child) { return !positions.contains(child); });
    for (std::size_t& child : node.children) child = positions[child];
    positions[number] = nodes.size();
    nodes.push_back(std::move(node));
  }
  return nodes;
}

namespace {

std::vector<std::string_view> SplitAtOuterCommas(std::string_view list) {
  std::vector<std::string_view> items;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    const char c = at < list.size() ? list[at] : ',';
    depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
    if (c != ',' || (depth > 0 && at < list.size())) continue;
    if (at > start) items.push_back(TrimBlanks(list.substr(start, at - start)));
    start = at + 1;
  }
  return items;
}

}  // namespace

std::vector<std::string_view> ItemsOfPrinted(std::string_view list) {
  constexpr int kMostBrackets = 8;
  for (int brackets = 0;; ++brackets) {
    std::vector<std::string_view> items = SplitAtOuterCommas(list);
    const bool is_enclosed = items.size() == 1 && list.starts_with('[') && list.ends_with(']');
    if (!is_enclosed || brackets == kMostBrackets) return items;
    list = list.substr(1, list.size() - 2);
  }
}

}  // namespace fireline::lineage
