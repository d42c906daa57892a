#include "engines/sql/neighbours.h"

#include <vector>

#include "core/error.h"
#include "engines/marked_rows.h"
#include "expr/logic.h"
#include "metrics/examples.h"

namespace fireline {
namespace {

Result<std::string> SortKeySql(const ExprPtr& key, bool ascending, const Relation& relation) {
  const std::string sql = FIRELINE_TRY(relation.Sql(key));
  const std::string_view direction = ascending ? "NULLS FIRST" : "DESC";
  if (relation.IsSpark() || !key->type.IsFloating()) return fmt::format("{} {}", sql, direction);
  // Trino sorts NaN beside null, and -0.0 below 0.0.
  return fmt::format("is_nan({0}) {1}, ({0}) + 0e0 {1}", sql, direction);
}

const char* BreakingComparison(Trend trend) {
  if (trend.increasing) return trend.strictly ? "<=" : "<";
  return trend.strictly ? ">=" : ">";
}

}  // namespace

Result<NeighbourSql> NeighbourSql::Of(const Measure& neighbours, const Relation& relation,
                                      const std::string& name, const std::string& applies) {
  const ExprPtr& value = neighbours.args[0];
  std::vector<std::string> order;
  for (const ExprPtr& key : OrderOf(neighbours))
    order.push_back(FIRELINE_TRY(SortKeySql(key, true, relation)));
  // Rows that tie come in the order that suits the trend, or each run might give another answer.
  if (!order.empty())
    order.push_back(FIRELINE_TRY(SortKeySql(value, neighbours.trend.increasing, relation)));
  if (relation.IsSpark()) order.emplace_back("fireline_place");
  if (order.empty()) return EvaluationError("rows have no order on Trino, so this needs order_by");

  std::vector<std::string> series = FIRELINE_TRY(relation.Sql(neighbours.by));
  if (!applies.empty()) series.push_back(applies);
  Relation extended = relation;
  const ExprPtr previous = AddColumn(extended.schema, value->type);
  extended.typed_sql.push_back(name);
  const ExprPtr breaks =
      And(IsNotNull(previous), Predicate(BreakingComparison(neighbours.trend), {value, previous}));
  return NeighbourSql{
      fmt::format("lag({}) OVER ({} ORDER BY {}) AS {}", FIRELINE_TRY(relation.Sql(value)),
                  PartitionBy(series), CommaList(order), name),
      FIRELINE_TRY(extended.Sql(breaks))};
}

Result<std::string> FromRowsOutOfOrder(const Measure& neighbours, const Relation& relation,
                                       const ExprPtr& where) {
  const auto sql = FIRELINE_TRY(NeighbourSql::Of(neighbours, relation, "fireline_previous"));
  std::string from = FIRELINE_TRY(
      relation.FromWhere(And(And(where, neighbours.filter), IsNotNull(neighbours.args[0]))));
  if (relation.IsSpark()) from = fmt::format("FROM (SELECT *, {} {})", kReadingPlaceSql, from);
  return fmt::format("FROM (SELECT *, {} {}) WHERE {}", sql.previous, from, sql.breaks);
}

}  // namespace fireline
