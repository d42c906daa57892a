#include "engines/sql/relation.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/printer.h"
#include "expr/logic.h"

namespace fireline {
namespace {

bool HoldsMap(const Type& type) {
  return type.id() == TypeId::kMap || std::ranges::any_of(type.children(), HoldsMap, &Field::type);
}

}  // namespace

Result<Relation> Relation::Describe(SqlSession& session, std::string from) {
  Relation relation{session.settings(), std::move(from)};
  for (const ResultColumn& column :
       FIRELINE_TRY(session.Describe("SELECT * FROM " + relation.from))) {
    relation.schema.columns.push_back({column.name, column.type});
    relation.typed_sql.push_back(ColumnSql(column, relation.settings));
  }
  relation.text_sql = relation.typed_sql;
  return relation;
}

Result<Relation> Relation::DescribeQuery(SqlSession& session, const std::string& query) {
  Relation relation = FIRELINE_TRY(Describe(session, '(' + query + ')'));
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const SchemaColumn& column : relation.schema.columns) {
    if (!seen.insert(AsciiLower(column.name)).second) {
      return EvaluationError("the query has two columns named {}; rename one with AS",
                             Quoted(column.name));
    }
    names.push_back(NameSql(column.name, relation.settings.dialect));
  }
  // Trino reports a name such as `_col0` without giving it to the column.
  if (!relation.IsSpark()) relation.from += fmt::format(" AS source({})", CommaList(names));
  return relation;
}

Result<std::string> Relation::Sql(const ExprPtr& expr) const {
  const auto column = [this](const Expr& node) {
    return (node.view == CellView::kText ? text_sql : typed_sql)[node.column];
  };
  return ExpressionSql(expr, {settings, column});
}

Result<std::vector<std::string>> Relation::Sql(std::span<const ExprPtr> exprs) const {
  std::vector<std::string> printed;
  for (const ExprPtr& expr : exprs) printed.push_back(FIRELINE_TRY(Sql(expr)));
  return printed;
}

std::string Relation::Orderable(const std::string& value, const Type& type) const {
  if (IsSpark()) return HoldsMap(type) ? fmt::format("to_json({})", value) : value;
  // Trino sorts nothing nested that holds a null.
  return type.IsNested() ? fmt::format("json_format(CAST({} AS JSON))", value) : value;
}

Result<std::string> Relation::FromWhere(const ExprPtr& filter) const {
  if (!filter) return "FROM " + from;
  ExprPtr narrow;
  std::vector<std::string> tests;
  for (const ExprPtr& test : Conjuncts(filter)) {
    if (IsTooWideToPropagate(test)) {
      tests.push_back(UnpropagatedSql(FIRELINE_TRY(Sql(test))));
    } else {
      narrow = And(narrow, test);
    }
  }
  if (tests.empty()) return fmt::format("FROM {} WHERE {}", from, FIRELINE_TRY(Sql(filter)));
  if (narrow) tests.insert(tests.begin(), FIRELINE_TRY(Sql(narrow)));
  return fmt::format("FROM {} WHERE {}", from, fmt::join(tests, " AND "));
}

bool Relation::IsTooWideToPropagate(const ExprPtr& test) const {
  constexpr std::size_t kMostColumns = 8;
  return IsSpark() && ColumnsOf(test).size() > kMostColumns;
}

std::string UnpropagatedSql(const std::string& test) {
  return fmt::format("({} OR spark_partition_id() < 0)", test);
}

std::string CommaList(std::span<const std::string> first, std::span<const std::string> second,
                      std::span<const std::string> third) {
  std::vector<std::string_view> items(std::from_range, first);
  items.append_range(second);
  items.append_range(third);
  return fmt::to_string(fmt::join(items, ", "));
}

std::vector<std::string> NumberedNames(std::string_view prefix, std::size_t count) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < count; ++i) names.push_back(fmt::format("{}{}", prefix, i));
  return names;
}

std::vector<std::string> WithNumberedNames(std::span<const std::string> items,
                                           std::string_view prefix) {
  std::vector<std::string> named;
  for (const std::string& item : items)
    named.push_back(fmt::format("{} AS {}{}", item, prefix, named.size()));
  return named;
}

std::string GroupByFirst(std::size_t columns) {
  std::string clause;
  for (std::size_t i = 1; i <= columns; ++i)
    clause += fmt::format("{}{}", i == 1 ? " GROUP BY " : ", ", i);
  return clause;
}

std::string PartitionBy(std::span<const std::string> columns) {
  return columns.empty() ? "" : "PARTITION BY " + CommaList(columns);
}

std::string NullsFirst(std::span<const std::string> columns) {
  return fmt::format("{} NULLS FIRST", fmt::join(columns, " NULLS FIRST, "));
}

}  // namespace fireline
