#include "sync/losses.h"

#include <algorithm>
#include <array>
#include <span>
#include <sstream>

#include <fmt/format.h>

#include "core/text.h"
#include "engines/sql/print/printer.h"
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
    {"UInt8", "0", "255"},
    {"UInt16", "0", "65535"},
    {"UInt32", "0", "4294967295"},
    {"UInt64", "0", "18446744073709551615"},
    {"Bool", "0", "1"},
    // A number stands for days or seconds since 1970.
    {"Date", "0", "65535"},
    {"Date32", "-25567", "120529"},
    {"DateTime", "0", "4294967295"},
    {"DateTime64", "-2208988800", "10413791999"},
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

std::string Outside(std::span<const TypeRange> ranges, const TargetColumn& column,
                    const std::string& value) {
  const auto range = std::ranges::find(ranges, column.Family(), &TypeRange::type);
  if (range == ranges.end()) return "false";
  return fmt::format("{} NOT BETWEEN {} AND {}", value, range->low, range->high);
}

bool IsInteger(const TargetColumn& column) {
  return column.type.starts_with("Int") || column.type.starts_with("UInt");
}

Losses OfNumbers(const std::string& number, bool is_integer, const TargetColumn& column) {
  const std::string_view family = column.Family();
  Losses losses{.out_of_range = Outside(kNumberRanges, column, number)};
  int precision = 0;
  int scale = 0;
  if (char comma = 0;
      family == "Decimal" &&
      std::istringstream(column.type.substr(family.size() + 1)) >> precision >> comma >> scale)
    losses.out_of_range = fmt::format("abs({}) >= 1E{}BD", number, precision - scale);
  if (family == "Decimal" || IsInteger(column))
    losses.too_fine = fmt::format("round({0}, {1}) != {0}", number, scale);
  if (family == "Float32") {
    losses.out_of_range =
        fmt::format("abs(double({})) BETWEEN 3.4028236E38 AND 1.7976931348623157E308", number);
  }
  if (is_integer && family.starts_with("Float")) {
    losses.too_fine = fmt::format("try_cast({1}({0}) AS BIGINT) != {0}", number,
                                  family == "Float32" ? "float" : "double");
  }
  return losses;
}

Losses OfTimes(const ResultColumn& source, const std::string& time, const TargetColumn& column,
               const TargetFacts& target) {
  const std::string_view family = column.Family();
  Losses losses{.out_of_range = Outside(
                    target.is_old_server ? std::span<const TypeRange>(kOldDayRanges) : kDayRanges,
                    column, "CAST(" + time + " AS DATE)")};
  if (source.type.id() == TypeId::kDate) return losses;
  if (!family.starts_with("DateTime")) {
    losses.too_fine = fmt::format("date_trunc('DAY', {0}) != {0}", time);
    return losses;
  }
  const int places = family == "DateTime" ? 0 : column.type.at(family.size() + 1) - '0';
  if (places < 6) {
    losses.too_fine = fmt::format("unix_micros(CAST({} AS TIMESTAMP)) % 1{} != 0", time,
                                  std::string(6 - places, '0'));
  }
  // The current driver sends 64 bits of nanoseconds.
  if (places == 9 || (source.native_type == "timestamp" && !target.is_old_driver))
    losses.out_of_range += fmt::format(" OR {} >= DATE '2262-04-11'", time);
  return losses;
}

/// ClickHouse parses text for a column of another type, and then wraps or clamps it as well.
Losses OfValues(const ResultColumn& source, const std::string& cell, const TargetColumn& column,
                const TargetFacts& target) {
  const bool is_text = source.type.id() == TypeId::kString;
  if (source.type.id() == TypeId::kBinary && !target.is_old_driver)
    return {fmt::format("binary(regexp_replace(string({0}), '^', '')) != {0}", cell)};
  if (source.type.IsNumeric() &&
      ReplaceAll(column.type, " ", "") != ClickHouseType(source.native_type))
    return OfNumbers(cell, source.type.IsIntegral(), column);
  if (column.type.starts_with("Date") && (is_text || source.type.IsTemporal()))
    return OfTimes(source, is_text ? "try_cast(" + cell + " AS TIMESTAMP)" : cell, column, target);
  if (!is_text || !(IsInteger(column) || column.Family() == "Decimal")) return {};
  return OfNumbers(fmt::format("try_cast({} AS {})", cell,
                               IsInteger(column) ? "DECIMAL(38, 0)" : "DECIMAL(38, 18)"),
                   false, column);
}

}  // namespace

Losses LossesOf(const ResultColumn& source, const TargetColumn& column, const TargetFacts& target) {
  const std::string cell = NameSql(source.name, Dialect::kSpark);
  Losses losses = OfValues(source, cell, column, target);
  if (!column.nullable && source.nullable) losses.null = cell + " IS NULL";
  return losses;
}

}  // namespace fireline::sync
