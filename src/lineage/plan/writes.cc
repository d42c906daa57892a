#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "lineage/plan/resolver.h"

namespace fireline::lineage {
namespace {

struct Written {
  std::vector<DatasetColumn> schema;
  std::vector<Origins> origins;

  Origins* Named(std::string_view name) {
    const auto found = std::ranges::find_if(
        schema, [&](const DatasetColumn& column) { return EqualsIgnoreCase(column.name, name); });
    return found == schema.end() ? nullptr : &origins[found - schema.begin()];
  }
};

Written ColumnsOfNode(const DumpedPlan& plan, std::optional<std::size_t> node) {
  Written written;
  if (!node) return written;
  for (const std::size_t attribute : plan.Parts(*node, "output"))
    written.schema.emplace_back(TextAt(plan[attribute], "name"), TextAt(plan[attribute], "type"));
  written.origins.resize(written.schema.size());
  return written;
}

Written WrittenByQuery(const DumpedPlan& plan, std::size_t node, std::size_t query, Scope& scope) {
  scope.Of(node).Inherit(scope.Of(query));
  Written given = ColumnsOfNode(plan, query);
  for (auto&& [origins, column] : std::views::zip(given.origins, scope.Of(query).columns))
    origins = *column;
  Written table = ColumnsOfNode(plan, plan.TargetLeafOf(node));
  // A rewrite of rows carries columns of its own beside the table's.
  if (plan[node].contains("originalTable")) {
    for (auto&& [column, origins] : std::views::zip(table.schema, table.origins)) {
      if (const Origins* found = given.Named(column.name)) origins = *found;
    }
    return table;
  }
  if (table.schema.size() == given.schema.size()) given.schema = table.schema;
  const Json& names = MemberOf(plan[node], "outputColumnNames");
  for (std::size_t i = 0; names.is_array() && i < std::min(names.size(), given.schema.size());
       ++i) {
    if (names[i].is_string()) given.schema[i].name = names[i];
  }
  return given;
}

/// Delta's MERGE, UPDATE and DELETE.
Written WrittenByClauses(const DumpedPlan& plan, std::size_t node, Scope& scope) {
  NodeLineage& rows = scope.Of(node);
  for (const char* field : {"target", "source"}) {
    for (const std::size_t side : plan.Parts(node, field)) {
      scope.Enter(side);
      rows.Inherit(scope.Of(side));
    }
  }
  for (const std::size_t condition : plan.Parts(node, "condition"))
    scope.Trace(condition, plan.Part(node, "source") ? Step::kJoin : Step::kFilter, rows.of_rows,
                rows);
  Written table = ColumnsOfNode(plan, plan.TargetLeafOf(node));
  for (auto&& [value, origins] :
       std::views::zip(plan.Parts(node, "updateExpressions"), table.origins))
    scope.Trace(value, Step::kIdentity, origins, rows);
  for (const char* field : {"matchedClauses", "notMatchedClauses", "notMatchedBySourceClauses"}) {
    for (const std::size_t clause : plan.Parts(node, field)) {
      for (const std::size_t part : plan.Parts(clause, "args")) {
        const Json& path = MemberOf(plan[part], "target");
        if (!path.is_array() || path.empty() || !path[0].is_string()) {
          scope.Trace(part, Step::kFilter, rows.of_rows, rows);
        } else if (Origins* origins = table.Named(path[0].get<std::string>())) {
          scope.Trace(part, Step::kIdentity, *origins, rows);
        }
      }
    }
  }
  return table;
}

}  // namespace

void ApplyWrite(const DumpedPlan& plan, std::size_t node, const std::vector<NamedDataset*>& targets,
                Scope& scope) {
  std::optional<std::size_t> query = plan.Part(node, "query");
  if (!query) query = plan.Part(node, "data");
  const Written written =
      query ? WrittenByQuery(plan, node, *query, scope) : WrittenByClauses(plan, node, scope);
  NodeLineage& rows = scope.Of(node);
  if (targets.empty()) return;
  targets.front()->columns = written.schema;
  Output& output = rows.outputs.emplace_back(
      Output{targets.front(), {}, rows.of_rows, rows.inputs, rows.is_partial});
  for (const auto& [column, origins] : std::views::zip(written.schema, written.origins))
    output.columns.emplace_back(column.name, origins);
}

}  // namespace fireline::lineage
