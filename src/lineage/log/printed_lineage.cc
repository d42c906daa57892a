#include "lineage/log/printed_lineage.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <ranges>

#include "core/text.h"
#include "lineage/log/printed_places.h"

namespace fireline::lineage {
namespace {

using Items = std::vector<std::string_view>;

/// Of `name#12L`, or of an expression that ends in `AS name#12L`.
std::int64_t IdAtEnd(std::string_view item) {
  std::int64_t id = -1;
  item.remove_prefix(item.rfind('#') + 1);
  std::from_chars(item.data(), item.data() + item.size(), id);
  return id;
}

std::string NameAtEnd(std::string_view item) {
  item = item.substr(0, item.rfind('#'));
  return std::string(item.contains(" AS ") ? item.substr(item.rfind(" AS ") + 4) : item);
}

class PrintedScope {
 public:
  explicit PrintedScope(Naming& naming) : naming_(naming) {}

  void Apply(const PrintedNode& node) {
    const Items arguments = ItemsOfPrinted(node.Field("Arguments"));
    Items output =
        ItemsOfPrinted(node.Field(node.fields.contains("Results") ? "Results" : "Output"));
    const Place source = SourceOfPrinted(node.name, node.Field("Location"));
    for (const NamedDataset* dataset : naming_.DatasetsAt(source)) {
      for (const std::string_view item : output)
        by_id_[IdAtEnd(item)] = {{dataset, NameAtEnd(item)}};
    }
    for (const std::string_view item : output) DefineAlias(item);
    if (node.name == "Window" && !arguments.empty()) {
      for (const std::string_view item : ItemsOfPrinted(arguments[0])) DefineAlias(item);
    }
    if (node.name == "Generate" && !arguments.empty()) {
      for (const std::string_view item : ItemsOfPrinted(arguments.back()))
        by_id_[IdAtEnd(item)] = Traced(arguments[0], Step::kTransformation);
    }
    BearOnRows(node, arguments);
    if (output.empty()) {
      for (const std::size_t child : node.children) {
        if (node.name == "Union" && child != node.children[0]) {
          for (const auto& [first, other] : std::views::zip(output, outputs_[child]))
            by_id_[IdAtEnd(first)].insert_range(Origins(by_id_[IdAtEnd(other)]));
        } else {
          output.append_range(outputs_[child]);
        }
      }
      // A parent says what its one child gives more surely than we can.
      if (node.name == "WriteFiles") output = ItemsOfPrinted(node.Field("Input"));
    }
    outputs_.push_back(std::move(output));
  }

  Output Written(const PrintedNode& write) {
    Output output{.of_rows = of_rows_, .is_partial = true};
    Items given = ItemsOfPrinted(write.Field("Input"));
    if (given.empty() && !write.children.empty()) given = outputs_[write.children[0]];
    const Items arguments = ItemsOfPrinted(write.Field("Arguments"));
    const Items names = write.name.contains("InsertInto") && !arguments.empty()
                            ? ItemsOfPrinted(arguments.back())
                            : Items();
    for (std::size_t i = 0; i < given.size(); ++i) {
      const std::string name =
          names.size() == given.size() ? std::string(names[i]) : NameAtEnd(given[i]);
      if (!name.starts_with("__row_") && name != "_file")
        output.columns.emplace_back(name, by_id_[IdAtEnd(given[i])]);
    }
    return output;
  }

 private:
  void BearOnRows(const PrintedNode& node, const Items& arguments) {
    const auto add = [&](std::string_view text, Step step) { of_rows_.merge(Traced(text, step)); };
    add(node.Field("Condition"), Step::kFilter);
    add(node.Field("Keys"), Step::kGroupBy);
    for (const char* field : {"Left keys", "Right keys", "Join condition"})
      add(node.Field(field), Step::kJoin);
    if (node.name == "Sort" && arguments.size() > 1 && arguments[1] == "true")
      add(arguments[0], Step::kSort);
  }

  void DefineAlias(std::string_view item) {
    if (!item.contains(" AS ")) return;
    const std::string_view value = item.substr(0, item.rfind(" AS "));
    const std::size_t window = value.find(" windowspecdefinition(");
    Origins origins;
    if (window == std::string_view::npos) {
      const bool is_copy = !value.contains('(') && !value.contains(' ') && !value.contains('.');
      origins = Traced(value, is_copy ? Step::kIdentity : Step::kTransformation);
    } else {
      const std::string_view function = value.substr(0, value.find('('));
      origins = Traced(value.substr(window), Step::kWindow);
      const bool shifts = function == "lag" || function == "lead";
      if (!function.ends_with("rank"))
        origins.merge(
            Traced(value.substr(0, window), shifts ? Step::kTransformation : Step::kAggregation));
    }
    by_id_[IdAtEnd(item)] = std::move(origins);
  }

  /// Reads from the right, since `sum(x#1)#2` is an aggregate only by what follows it.
  Origins Traced(std::string_view text, Step step) {
    Origins origins;
    int depth_in_aggregate = 0;
    for (std::size_t at = text.size(); at-- > 0;) {
      if (text[at] == ')' && (depth_in_aggregate > 0 || text.substr(at).starts_with(")#")))
        ++depth_in_aggregate;
      if (text[at] == '(' && depth_in_aggregate > 0) --depth_in_aggregate;
      if (text[at] != '#') continue;
      // The optimizer adds these for the keys of joins.
      const std::size_t call = text.rfind('(', at);
      if (step == Step::kFilter && text.substr(0, call).ends_with("isnotnull")) continue;
      const std::string_view token = text.substr(at, text.find_first_of(" ,)]", at) - at);
      AddThrough(origins, by_id_[IdAtEnd(token)],
                 depth_in_aggregate > 0 ? Chained(step, Step::kAggregation) : step);
    }
    return origins;
  }

  Naming& naming_;
  std::map<std::int64_t, Origins> by_id_;
  std::vector<Items> outputs_;
  Origins of_rows_;
};

}  // namespace

Datasets InputsOfPlanInfo(const Json& info, Naming& naming) {
  Datasets inputs;
  for (std::vector waiting = {&info}; !waiting.empty();) {
    const Json& node = *waiting.back();
    waiting.pop_back();
    inputs.insert_range(naming.DatasetsAt(
        SourceOfPrinted(TextAt(node, "nodeName"), TextAt(MemberOf(node, "metadata"), "Location"))));
    for (const Json& child : MemberOf(node, "children")) waiting.push_back(&child);
  }
  return inputs;
}

Output ColumnsOfPrinted(std::span<const PrintedNode> nodes, Naming& naming) {
  PrintedScope scope(naming);
  for (const PrintedNode& node : nodes) {
    if (!TargetOfPrinted(node).empty()) return scope.Written(node);
    scope.Apply(node);
  }
  return {.is_partial = true};
}

}  // namespace fireline::lineage
