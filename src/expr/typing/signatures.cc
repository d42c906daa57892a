#include <vector>

#include "expr/typing/functions.h"

namespace fireline {
namespace {

std::vector<Signature> MakeSignatures() {
  using enum TypeId;
  const Type strings = Type::Array(kString);
  std::vector<Signature> signatures = {
      {"not", {kBoolean}, kBoolean},
      // Numbers
      {"atan2", {kDouble, kDouble}, kDouble},
      {"hypot", {kDouble, kDouble}, kDouble},
      {"isnan", {kDouble}, kBoolean},
      {"log", {kDouble, kDouble}, kDouble},
      {"pow", {kDouble, kDouble}, kDouble},
      // Text
      {"ascii", {kString}, kInt},
      {"btrim", {kString, kString}, kString},
      {"chr", {kBigint}, kString},
      {"contains", {kString, kString}, kBoolean},
      {"endswith", {kString, kString}, kBoolean},
      {"find_in_set", {kString, kString}, kInt},
      {"initcap", {kString}, kString},
      {"is_valid_utf8", {kString}, kBoolean},
      {"levenshtein", {kString, kString}, kInt},
      {"like", {kString, kString, kString}, kBoolean},
      {"locate", {kString, kString, kInt}, kInt},
      {"lower", {kString}, kString},
      {"lpad", {kString, kInt, kString}, kString},
      {"ltrim", {kString, kString}, kString},
      {"luhn_check", {kString}, kBoolean},
      {"octet_length", {kString}, kInt},
      {"repeat", {kString, kInt}, kString},
      {"replace", {kString, kString, kString}, kString},
      {"rpad", {kString, kInt, kString}, kString},
      {"rtrim", {kString, kString}, kString},
      {"split_part", {kString, kString, kInt}, kString},
      {"startswith", {kString, kString}, kBoolean},
      {"substring", {kString, kInt, kInt}, kString},
      {"substring_index", {kString, kString, kInt}, kString},
      {"translate", {kString, kString, kString}, kString},
      {"upper", {kString}, kString},
      // Regular expressions
      {"regexp_extract", {kString, kString, kInt}, kString},
      {"regexp_extract_all", {kString, kString, kInt}, strings},
      {"regexp_instr", {kString, kString}, kInt},
      {"regexp_replace", {kString, kString, kString}, kString},
      {"rlike", {kString, kString}, kBoolean},
      {"split", {kString, kString, kInt}, strings},
      // Dates and times
      {"add_months", {kDate, kInt}, kDate},
      {"date_add", {kDate, kInt}, kDate},
      {"date_format", {kTimestamp, kString}, kString},
      {"date_trunc", {kString, kTimestamp}, kTimestamp},
      {"datediff", {kDate, kDate}, kInt},
      {"last_day", {kDate}, kDate},
      {"make_date", {kInt, kInt, kInt}, kDate},
      {"make_timestamp", {kInt, kInt, kInt, kInt, kInt, Type::Decimal(16, 6)}, kTimestamp},
      {"months_between", {kTimestamp, kTimestamp, kBoolean}, kDouble},
      {"next_day", {kDate, kString}, kDate},
      {"timestamp_micros", {kBigint}, kTimestamp},
      {"timestampadd", {kString, kBigint, kTimestamp}, kTimestamp},
      {"timestampdiff", {kString, kTimestamp, kTimestamp}, kBigint},
      {"trunc", {kDate, kString}, kDate},
      {"unix_micros", {kTimestamp}, kBigint},
      // Collections
      {"array_join", {strings, kString}, kString},
      {"array_join", {strings, kString, kString}, kString},
      // Our own tests of a cell
      {"fireline_data_type", {kString}, kInt},
      {"fireline_fits_json_schema", {kString, kString}, kBoolean},
      {"fireline_fits_pattern", {kString, kString}, kBoolean},
      {"fireline_fits_strptime", {kString, kString}, kBoolean},
      {"fireline_is_json", {kString}, kBoolean},
      {"fireline_is_loose_time", {kString}, kBoolean},
      {"fireline_is_type", {kString, kString}, kBoolean},
  };
  for (const char* name : {"acos", "asin",   "atan", "cbrt",  "cos",   "cosh", "degrees",
                           "exp",  "expm1",  "ln",   "log10", "log1p", "log2", "radians",
                           "rint", "signum", "sin",  "sinh",  "sqrt",  "tan",  "tanh"}) {
    signatures.push_back({name, {kDouble}, kDouble});
  }
  for (const char* name : {"dayofmonth", "dayofweek", "dayofyear", "month", "quarter", "weekday",
                           "weekofyear", "year"}) {
    signatures.push_back({name, {kDate}, kInt});
  }
  for (const char* name : {"hour", "minute", "second"}) {
    signatures.push_back({name, {kTimestamp}, kInt});
  }
  return signatures;
}

}  // namespace

std::span<const Signature> Signatures() {
  static const std::vector<Signature> signatures = MakeSignatures();
  return signatures;
}

}  // namespace fireline
