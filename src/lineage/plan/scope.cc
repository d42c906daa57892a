#include "lineage/plan/scope.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <tuple>

namespace fireline::lineage {
namespace {

bool IsAmong(std::string_view kind, std::initializer_list<std::string_view> kinds) {
  return std::ranges::contains(kinds, kind);
}

/// How an expression's argument bears on its value.
std::vector<Step> StepsOfArgument(const std::string& kind, const Json& expression,
                                  std::size_t position, std::size_t count) {
  using enum Step;
  if (IsAmong(kind, {"Alias", "SortOrder", "WindowExpression", "AssertNotNull", "KnownNotNull",
                     "KnownNullable", "TempResolvedColumn", "DeltaMergeAction"}) ||
      MemberOf(expression, "keepsType") == true)
    return {kIdentity};
  if (kind == "AggregateExpression") return {position == 0 ? kAggregation : kConditional};
  if (kind == "WindowSpecDefinition") return {kWindow};
  if (IsAmong(kind, {"Rank", "DenseRank", "PercentRank"})) return {};
  if (IsAmong(kind, {"If", "Nvl2"}) && position == 0) return {kConditional};
  if (kind == "CaseWhen" && position % 2 == 0 && position + 1 < count) return {kConditional};
  if (kind == "NullIf" && position == 1) return {kConditional};
  if (IsAmong(kind, {"Coalesce", "Nvl", "IfNull", "NullIf"}))
    return {kConditional, kTransformation};
  return {kTransformation};
}

bool Masks(std::string_view kind) {
  return IsAmong(kind,
                 {"Count", "Mask", "Md5", "Sha1", "Sha2", "Crc32", "Murmur3Hash", "XxHash64"});
}

}  // namespace

void NodeLineage::Inherit(const NodeLineage& below) {
  of_rows.insert_range(below.of_rows);
  inputs.insert_range(below.inputs);
  outputs.append_range(below.outputs);
  is_partial |= below.is_partial;
}

void Scope::Enter(std::size_t child) {
  for (const auto& [attribute, origins] :
       std::views::zip(plan_.Parts(child, "output"), nodes_[child].columns))
    by_id_[IntegerAt(plan_[attribute], "id")] = origins;
}

void Scope::Define(std::size_t attribute, Origins origins) {
  by_id_[IntegerAt(plan_[attribute], "id")] = std::make_shared<const Origins>(std::move(origins));
}

SharedOrigins Scope::Find(std::size_t attribute) const {
  const auto found = by_id_.find(IntegerAt(plan_[attribute], "id"));
  return found == by_id_.end() ? nullptr : found->second;
}

// Without recursion, since a chain of a thousand ORs is ordinary.
void Scope::Trace(std::size_t expression, Step step, Origins& target, NodeLineage& user) {
  using Visit = std::tuple<std::size_t, Step, bool>;
  std::vector<Visit> waiting = {{expression, step, false}};
  std::set<Visit> visited;
  while (!waiting.empty()) {
    const auto [node, outer, masked] = waiting.back();
    const bool is_new = visited.insert(waiting.back()).second;
    waiting.pop_back();
    if (!is_new) continue;
    const std::string kind = plan_.KindOf(node);
    if (kind == "AttributeReference") {
      if (const SharedOrigins origins = Find(node)) AddThrough(target, *origins, outer, masked);
    } else if (const std::optional<std::size_t> subquery = plan_.Part(node, "plan")) {
      const NodeLineage& rows = nodes_[*subquery];
      user.inputs.insert_range(rows.inputs);
      user.is_partial |= rows.is_partial;
      AddThrough(target, rows.of_rows, outer, masked);
      if (kind == "Exists" || kind == "LateralSubquery") continue;
      for (const SharedOrigins& column : rows.columns) AddThrough(target, *column, outer, masked);
    } else {
      const std::vector<std::size_t> args = plan_.Parts(node, "args");
      for (std::size_t i = 0; i < args.size(); ++i) {
        for (const Step inner : StepsOfArgument(kind, plan_[node], i, args.size()))
          waiting.emplace_back(args[i], Chained(outer, inner), masked || Masks(kind));
      }
    }
  }
}

}  // namespace fireline::lineage
