#include "sync/column_fit.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <sstream>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/printer.h"
#include "query/cells.h"
#include "query/table_metadata.h"

namespace fireline::sync {
namespace {

struct TypeRange {
  std::string_view type;
  const char* low;
  const char* high;
};

constexpr auto kNumberRanges = std::to_array<TypeRange>({
    {"Int8", "-128", "127"},
    {"Int16", "-32768", "32767"},
    {"Int32", "-2147483648", "2147483647"},
    {"Int64", "-9223372036854775808", "9223372036854775807"},
    {"Float32", "-3.4028235E38", "3.4028235E38"},
    {"UInt8", "0", "255"},
    {"UInt16", "0", "65535"},
    {"UInt32", "0", "4294967295"},
    {"UInt64", "0", "18446744073709551615"},
});
constexpr auto kDayRanges = std::to_array<TypeRange>({
    {"Date", "DATE '1970-01-01'", "DATE '2149-06-06'"},
    {"Date32", "DATE '1900-01-01'", "DATE '2299-12-31'"},
    {"DateTime", "DATE '1970-01-01'", "DATE '2106-02-06'"},
    {"DateTime64", "DATE '1900-01-01'", "DATE '2299-12-31'"},
});
/// An old server takes the first day of 1970 for no date at all.
constexpr auto kOldDayRanges = std::to_array<TypeRange>({
    {"Date", "DATE '1970-01-02'", "DATE '2105-12-31'"},
    {"DateTime", "DATE '1970-01-02'", "DATE '2105-12-31'"},
});

/// The tests, in Spark SQL, of the cells that a column of the target would change.
struct Losses {
  std::string out_of_range = "false";
  std::string too_fine = "false";
  std::string null = "false";
};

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

Losses LossesOf(const ResultColumn& source, const TargetColumn& column, const TargetFacts& target) {
  const std::string cell = NameSql(source.name, Dialect::kSpark);
  const std::string_view family = std::string_view(column.type).substr(0, column.type.find('('));
  Losses losses;
  if (!column.nullable && source.nullable) losses.null = cell + " IS NULL";
  const auto bound = [&](std::span<const TypeRange> ranges, const std::string& value) {
    if (const auto range = std::ranges::find(ranges, family, &TypeRange::type);
        range != ranges.end())
      losses.out_of_range = fmt::format("{} NOT BETWEEN {} AND {}", value, range->low, range->high);
  };
  if (source.type.id() == TypeId::kBinary && !target.takes_bytes)
    losses.out_of_range = fmt::format("binary(regexp_replace(string({0}), '^', '')) != {0}", cell);
  if (source.type.IsNumeric() &&
      ReplaceAll(column.type, " ", "") != ClickHouseType(source.native_type)) {
    bound(kNumberRanges, cell);
    int precision = 0;
    int scale = 0;
    if (char comma = 0;
        family == "Decimal" &&
        std::istringstream(column.type.substr(family.size() + 1)) >> precision >> comma >> scale)
      losses.out_of_range = fmt::format("abs({}) >= 1E{}BD", cell, precision - scale);
    if (family == "Decimal" || family.contains("Int"))
      losses.too_fine = fmt::format("round({0}, {1}) != {0}", cell, scale);
  }
  if (source.type.id() == TypeId::kTimestamp && (family == "Date" || family == "Date32"))
    losses.too_fine = fmt::format("date_trunc('DAY', {0}) != {0}", cell);
  if (source.type.id() == TypeId::kDate || source.type.id() == TypeId::kTimestamp) {
    bound(target.is_old_server ? std::span<const TypeRange>(kOldDayRanges) : kDayRanges,
          "CAST(" + cell + " AS DATE)");
  }
  if (source.native_type == "timestamp" && family.starts_with("DateTime")) {
    const int places = family == "DateTime" ? 0 : column.type.at(family.size() + 1) - '0';
    if (places < 6)
      losses.too_fine =
          fmt::format("unix_micros({}) % 1{} != 0", cell, std::string(6 - places, '0'));
  }
  return losses;
}

std::string SelectionOf(const ResultColumn& source, const TargetColumn& column, bool takes_bytes) {
  std::string cell = NameSql(source.name, Dialect::kSpark);
  const TypeId type = source.type.id();
  if (type == TypeId::kArray || type == TypeId::kMap || type == TypeId::kStruct)
    return fmt::format("to_json({0}) AS {0}", cell);
  if ((type != TypeId::kBinary || !takes_bytes) &&
      (column.type == "String" || ClickHouseType(source.native_type) == "String"))
    return fmt::format("CAST({0} AS STRING) AS {0}", cell);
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
    fit.selections.push_back(SelectionOf(source, column, target.takes_bytes));
  }
  return fit;
}

}  // namespace fireline::sync
