#include <algorithm>
#include <cmath>

#include "cells/json_schema.h"
#include "cells/strptime_format.h"
#include "core/calendar.h"
#include "core/datetime_pattern.h"
#include "core/error.h"
#include "core/loose_time.h"
#include "core/text.h"
#include "core/text_cursor.h"
#include "core/text_to_value.h"
#include "engines/local/eval/kernels/per_row.h"

namespace fireline {
namespace {

using std::string_view;

bool SkipOneOf(string_view& text, string_view choices) {
  if (text.empty() || !choices.contains(text[0])) return false;
  text.remove_prefix(1);
  return true;
}

/// Says whether there were any.
bool SkipDigits(string_view& text) {
  const std::size_t count = std::ranges::find_if_not(text, IsDigit) - text.begin();
  text.remove_prefix(count);
  return count > 0;
}

bool IsIntegerCell(string_view text) {
  SkipOneOf(text, "+-");
  return SkipDigits(text) && text.empty();
}

bool IsExponentOrNothing(string_view text) {
  return text.empty() || (SkipOneOf(text, "eE") && IsIntegerCell(text));
}

bool IsNumberCell(string_view cell) {
  string_view text = cell;
  SkipOneOf(text, "+-");
  const bool has_whole = SkipDigits(text);
  const bool has_fraction = SkipOneOf(text, ".") && SkipDigits(text);
  if (!(has_whole || has_fraction) || !IsExponentOrNothing(text)) return false;
  return text.empty() || std::isfinite(TextToDouble(cell).value_or(HUGE_VAL));
}

bool IsBooleanCell(string_view text) {
  return EqualsIgnoreCase(text, "true") || EqualsIgnoreCase(text, "false");
}

bool IsDateCell(string_view text) {
  return text.size() == 10 && IsDigit(text[0]) && text[4] == '-' && text[7] == '-' &&
         IsDigit(text[9]) && ParseDate(text);
}

bool IsTimestampCell(string_view text) {
  if (!IsDateCell(text.substr(0, 10))) return false;
  TextCursor time(text.substr(10));
  if (time.AtEnd()) return true;
  const auto take_below = [&](int limit) { return time.TakeNumber(2, 2).value_or(limit) < limit; };
  if (!(time.Take('T') || time.Take(' ')) || !take_below(24) || !time.Take(':') ||
      !take_below(60)) {
    return false;
  }
  if (time.Take(':')) {
    if (!take_below(60)) return false;
    if (time.Take('.') && !time.AtDigit()) return false;
    time.TakeFractionAsMicros();
  }
  return time.AtEnd() ||
         (string_view("Z+-").contains(time.Rest()[0]) && time.TakeUtcOffset() && time.AtEnd());
}

Result<Kernel> TypeTestKernel(string_view type) {
  if (type == "integer") return PerRow(IsIntegerCell);
  if (type == "number") return PerRow(IsNumberCell);
  if (type == "boolean") return PerRow(IsBooleanCell);
  if (type == "date") return PerRow(IsDateCell);
  if (type == "timestamp") return PerRow(IsTimestampCell);
  return EvaluationError("{} is not integer, number, boolean, date or timestamp", Quoted(type));
}

Result<Kernel> PatternTestKernel(string_view text) {
  const DatetimePattern pattern = FIRELINE_TRY(DatetimePattern::Compile(text));
  return PerRow([pattern](string_view cell) { return pattern.Parse(cell).has_value(); });
}

Result<Kernel> StrptimeTestKernel(string_view text) {
  const StrptimeFormat format = FIRELINE_TRY(StrptimeFormat::Compile(text));
  return PerRow([format](string_view cell) { return format.Fits(cell); });
}

Result<Kernel> JsonSchemaTestKernel(string_view text) {
  const JsonSchema schema = FIRELINE_TRY(JsonSchema::Compile(text));
  return PerRow([schema](string_view cell) { return schema.Accepts(cell); });
}

/// The classes of Deequ's DataType analyzer.
enum class CellClass : std::int64_t { kUnknown, kFractional, kIntegral, kBoolean, kString };

CellClass ClassOfCell(string_view text) {
  if (text == "true" || text == "false") return CellClass::kBoolean;
  SkipOneOf(text, "+-");
  SkipOneOf(text, " ");
  if (!SkipDigits(text)) return CellClass::kString;
  if (text.empty()) return CellClass::kIntegral;
  if (SkipOneOf(text, ".") && !SkipDigits(text)) return CellClass::kString;
  return IsExponentOrNothing(text) ? CellClass::kFractional : CellClass::kString;
}

Result<Column> ClassifyCells(const KernelInput& input) {
  Column result = Column::Allocate(input.type, input.rows);
  const Cells<string_view> cells(input[0]);
  for (std::size_t row = 0; row < input.rows; ++row) {
    result.MutableValues<std::int64_t>()[row] =
        std::to_underlying(cells.IsValid(row) ? ClassOfCell(cells[row]) : CellClass::kUnknown);
  }
  return result;
}

bool PassesLuhnCheck(string_view digits) {
  if (digits.empty() || !std::ranges::all_of(digits, IsDigit)) return false;
  std::int64_t sum = 0;
  bool doubled = digits.size() % 2 == 0;
  for (const char digit : digits) {
    const int value = (digit - '0') * (doubled ? 2 : 1);
    sum += (value / 10) + (value % 10);
    doubled = !doubled;
  }
  return sum % 10 == 0;
}

}  // namespace

void AddCellCheckKernels(KernelTable& table) {
  table.AddWithPattern("fireline_is_type", 1, TypeTestKernel);
  table.AddWithPattern("fireline_fits_pattern", 1, PatternTestKernel);
  table.AddWithPattern("fireline_fits_strptime", 1, StrptimeTestKernel);
  table.AddWithPattern("fireline_fits_json_schema", 1, JsonSchemaTestKernel);
  table.Add("fireline_is_json", PerRow(IsJson));
  table.Add("fireline_is_loose_time", PerRow(IsLooseTime));
  table.Add("fireline_data_type", ClassifyCells);
  table.Add("luhn_check", PerRow(PassesLuhnCheck));
}

}  // namespace fireline
