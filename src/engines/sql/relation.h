#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/schema.h"
#include "engines/findings.h"
#include "engines/sql/session.h"
#include "expr/expr.h"

namespace fireline {

/// Rows on a server, and the means to write SQL about them.
struct Relation {
  SessionSettings settings;
  std::string from;  ///< What follows `FROM`: a table's name, or a query in brackets.
  Schema schema;
  /// The SQL of each column's two views.
  std::vector<std::string> typed_sql;
  std::vector<std::string> text_sql;
  SourceFindings findings;

  /// The same rows from a query that can tell where each came from, and the SQL of what it tells,
  /// as in `RowOrigin`. What it cannot tell is empty.
  struct Origin {
    std::string from;
    std::string file;
    std::string row;
    std::string text;
    std::string fault;
    bool has_place = false;  ///< Whether `from` has the column of `kReadingPlaceSql` already.
  };
  std::optional<Origin> origin;  ///< For text files.

  /// Asks the server for the columns.
  static Result<Relation> Describe(SqlSession& session, std::string from);
  /// The same for a user's query, whose columns may lack names or repeat them.
  static Result<Relation> DescribeQuery(SqlSession& session, const std::string& query);

  [[nodiscard]] bool IsSpark() const { return settings.dialect == Dialect::kSpark; }

  [[nodiscard]] Result<std::string> Sql(const ExprPtr& expr) const;
  [[nodiscard]] Result<std::vector<std::string>> Sql(std::span<const ExprPtr> exprs) const;
  /// A value as it is, or as JSON if the engine cannot sort its type.
  [[nodiscard]] std::string Orderable(const std::string& value, const Type& type) const;
  /// `FROM … WHERE …`; a null filter keeps every row.
  [[nodiscard]] Result<std::string> FromWhere(const ExprPtr& filter) const;
  /// Spark's planner doubles its copies of a filter for each of its columns that gets an alias, so
  /// a filter on thirty columns would fill the driver's heap.
  [[nodiscard]] bool IsTooWideToPropagate(const ExprPtr& test) const;
};

/// The same filter, in a form that Spark takes for random, and so neither copies nor pushes down.
std::string UnpropagatedSql(const std::string& test);

// Pieces of the queries that we write. Their own columns are numbered: `k0, k1, …`.

std::string CommaList(std::span<const std::string> first, std::span<const std::string> second = {},
                      std::span<const std::string> third = {});
/// `k0`, `k1`, …
std::vector<std::string> NumberedNames(std::string_view prefix, std::size_t count);
/// `a AS k0`, `b AS k1`, …
std::vector<std::string> WithNumberedNames(std::span<const std::string> items,
                                           std::string_view prefix);
/// ` GROUP BY 1, 2`; nothing for no columns.
std::string GroupByFirst(std::size_t columns);
/// `PARTITION BY a, b`; nothing for no columns.
std::string PartitionBy(std::span<const std::string> columns);
/// `a NULLS FIRST, b NULLS FIRST`
std::string NullsFirst(std::span<const std::string> columns);

}  // namespace fireline
