#include "sync/column_fit.h"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/printer.h"
#include "query/cells.h"
#include "query/table_metadata.h"
#include "sync/losses.h"

namespace fireline::sync {
namespace {

std::string OldServersType(const std::string& type) {
  if (type == "Bool") return "UInt8";
  if (type == "Date32") return "Date";
  return type.starts_with("DateTime64") ? "DateTime" : type;
}

Result<TargetColumn> ColumnFor(const ResultColumn& source, const TargetFacts& target,
                               const TableDesign& design) {
  // Spark and the drivers put names into an INSERT as they are.
  if (source.name.find_first_of("\"\\") != std::string::npos)
    return EvaluationError("JDBC cannot carry the column name {}", Quoted(source.name));
  if (!target.engine) {
    const std::string type = ClickHouseType(source.native_type);
    return TargetColumn{source.name, target.is_old_server ? OldServersType(type) : type,
                        source.nullable && !design.IsEngineArgument(source.name)};
  }
  auto found = std::ranges::find(target.columns, source.name, &TargetColumn::name);
  if (found == target.columns.end()) {
    found = std::ranges::find_if(target.columns, [&](const TargetColumn& column) {
      return EqualsIgnoreCase(column.name, source.name);
    });
  }
  if (found != target.columns.end()) return *found;
  return EvaluationError("the target has no column {}", Quoted(source.name));
}

/// Days, and the old driver's times, go as text, since drivers shift them by the server's zone.
std::string CellSql(const ResultColumn& source, const TargetColumn& column, bool is_old_driver) {
  std::string cell = NameSql(source.name, Dialect::kSpark);
  const std::string_view family = column.Family();
  if (source.type.IsNested()) {
    return fmt::format(
        "to_json({0}, map('timestampFormat', '{1}XXX', 'timestampNTZFormat', '{1}'))", cell,
        R"(yyyy-MM-dd\'T\'HH:mm:ss.SSSSSS)");
  }
  if (source.type.id() == TypeId::kBinary && is_old_driver) return cell;
  if (source.type.IsTemporal() && (family == "Date" || family == "Date32"))
    return fmt::format("CAST(CAST({} AS DATE) AS STRING)", cell);
  if (source.native_type == "timestamp" && family == "DateTime" && is_old_driver)
    return fmt::format("lpad(unix_seconds({}), 10, '0')", cell);
  if (source.type.id() == TypeId::kDate && family.starts_with("DateTime"))
    return fmt::format("concat({}, ' 00:00:00')", cell);
  if (family == "String" || ClickHouseType(source.native_type) == "String")
    return fmt::format("CAST({} AS STRING)", cell);
  return cell;
}

}  // namespace

Result<Fit> FitColumns(SqlSession& spark, const std::string& query, const TargetFacts& target,
                       const TableDesign& design) {
  const std::vector<ResultColumn> sources = FIRELINE_TRY(spark.Describe(query));
  Fit fit;
  std::string counts = "count(*)";
  for (const ResultColumn& source : sources) {
    fit.columns.push_back(FIRELINE_TRY(ColumnFor(source, target, design)));
    const Losses losses = LossesOf(source, fit.columns.back(), target);
    for (const std::string& test : {losses.out_of_range, losses.too_fine, losses.null})
      counts += test == "false" ? ", 0" : ", count_if(" + test + ')';
  }
  const std::vector<Value> row =
      FIRELINE_TRY(FetchRow(spark, fmt::format("SELECT {} FROM ({})", counts, query)));
  std::size_t next = 0;
  fit.rows = row.at(next++).integer();
  for (auto&& [source, column] : std::views::zip(sources, fit.columns)) {
    const std::int64_t out_of_range = row.at(next++).integer();
    const std::int64_t too_fine = row.at(next++).integer();
    const std::int64_t nulls = row.at(next++).integer();
    const auto has = [&](std::int64_t count, std::string_view noun) {
      return fmt::format("{} has {}", Quoted(source.name), Counted(count, noun));
    };
    if (source.type.id() == TypeId::kBinary && out_of_range > 0) {
      return EvaluationError(
          "{} whose bytes are not UTF-8, which the driver would change; sync a view with its hex()",
          has(out_of_range, "value"));
    }
    if (!target.engine && target.is_old_server && out_of_range + too_fine > 0) {
      fit.warnings.push_back(fmt::format("{} is a String, since this server's {} cannot hold it",
                                         Quoted(source.name), column.type));
      column.type = "String";
    } else if (out_of_range > 0) {
      return EvaluationError("{} outside the range of {}", has(out_of_range, "value"), column.type);
    } else if (too_fine > 0) {
      fit.warnings.push_back(has(too_fine, "value") + " with more digits than " + column.type);
    }
    if (nulls > 0 && !target.engine)
      return EvaluationError("{}, and the engine takes none", has(nulls, "null"));
    if (nulls > 0) fit.warnings.push_back(has(nulls, "null") + ", and its target is not Nullable");
    fit.selections.push_back(CellSql(source, column, target.is_old_driver) + " AS " +
                             NameSql(column.name, Dialect::kSpark));
  }
  return fit;
}

}  // namespace fireline::sync
