#include <algorithm>
#include <array>

#include "core/datetime_pattern.h"
#include "core/text.h"
#include "engines/sql/print/casts.h"
#include "engines/sql/print/spellings.h"
#include "engines/sql/print/times.h"

// Everything here is in Spark 3.5 too. With ANSI on, what is not emulated raises.

namespace fireline::sql_print {
namespace {

using enum TypeId;

bool IsTimestampType(const Type& type) { return type.id() == kTimestamp; }

/// A form that gives the cast's result in UTC whatever the session's zone is, if there is one.
const char* ZoneFreeCast(const Expr& cast) {
  const TypeId from = cast.args[0]->type.id();
  if (from == kDate && cast.type.id() == kTimestamp)
    return "timestamp_seconds(unix_date(#0) * 86400L)";
  if (from != kTimestamp || cast.type.id() != kString) return nullptr;
  return "CAST(TIMESTAMP_NTZ '1970-01-01' + INTERVAL '0.000001' SECOND * unix_micros(#0) AS "
         "STRING)";
}

Result<Sql> AnsiCast(const CallWriter& writer) {
  const Type& from = writer.TypeOf(0);
  const Type& to = writer.call.type;
  if (from.id() == kString && to.IsIntegral()) return TextAsInteger(writer, writer.args[0]);
  if (from.id() == kString || to.id() == kDecimal) return writer.Fill("TRY_CAST(#0 AS #t)");
  if (from.IsFloating() && (to.id() == kInt || to.id() == kBigint)) {
    const std::int64_t most = to.id() == kInt ? INT32_MAX : INT64_MAX;
    return writer.Fill(
        fmt::format("CASE WHEN isnan(#0) THEN 0 WHEN #0 >= {0}D THEN {0} "
                    "WHEN #0 <= {1}D THEN {1} ELSE TRY_CAST(#0 AS #t) END",
                    most, -most - 1));
  }
  // With ANSI on, a cast gives a tiny decimal no exponent.
  if (from.scale() > 6 && to.id() == kString)
    return writer.Fill("CASE WHEN #0 IS NOT NULL THEN format_string('%s', #0) END");
  if (Holds(from, [](const Type& type) { return type.scale() > 6; }) &&
      Holds(to, [](const Type& type) { return type.id() == kString; })) {
    return writer.Refuse(fmt::format("from {} to text with ANSI mode on", from.ToString()));
  }
  return writer.Fill("CAST(#0 AS #t)");
}

Result<Sql> SparkCast(const CallWriter& writer) {
  const Type& to = writer.call.type;
  if (to.IsNumeric() && writer.TypeOf(0).IsNumeric() && IsWidening(writer.TypeOf(0), to)) {
    return writer.Retyped(writer.args[0]);
  }
  if (const char* form = ZoneFreeCast(writer.call); form != nullptr && !writer.settings.utc)
    return writer.Fill(form);
  if (writer.call.IsCall("try_cast")) return writer.Fill("TRY_CAST(#0 AS #t)");
  return writer.settings.ansi ? AnsiCast(writer) : writer.Fill("CAST(#0 AS #t)");
}

Result<Sql> SparkDivision(const CallWriter& writer) {
  const std::string& name = writer.call.name;
  // An interval raises on zero even with ANSI off.
  const bool raises =
      writer.settings.ansi || !(writer.call.type.IsNumeric() || writer.call.unchecked);
  return writer.Fill(name == "pmod" ? "pmod(#0, #1)" : fmt::format("#0 {} #1", name),
                     {writer.args[0], raises ? writer.Divisor() : writer.args[1]});
}

Result<Sql> SparkSize(const CallWriter& writer) {
  return writer.Fill(writer.settings.ansi ? "coalesce(size(#0), -1)" : "size(#0)");
}

Result<Sql> SparkElementAt(const CallWriter& writer) {
  return writer.Invoke(writer.settings.ansi ? "try_element_at" : "element_at");
}

Result<Sql> SparkStruct(const CallWriter& writer) {
  if (writer.call.unchecked) return writer.Invoke("struct");
  std::vector<Sql> names_and_values;
  for (std::size_t i = 0; i < writer.args.size(); ++i) {
    names_and_values.push_back(writer.Text(writer.call.type.children()[i].name));
    names_and_values.push_back(writer.args[i]);
  }
  return writer.Fill("named_struct(#0)", {CommaList(names_and_values)});
}

Result<Sql> SparkArrayFunction(const CallWriter& writer) {
  return writer.Invoke(writer.call.IsCall("array_concat") ? "concat" : "reverse");
}

bool IsText(const CallWriter& writer, std::size_t arg, std::string_view text) {
  return writer.ConstantText(arg, "") == text;
}

Result<Sql> SparkLike(const CallWriter& writer) {
  if (IsText(writer, 2, "\\")) return writer.Fill("#0 LIKE #1");
  FIRELINE_TRY(writer.ConstantText(2, "escape"));
  return writer.Fill("#0 LIKE #1 ESCAPE #2");
}

Result<Sql> SparkTrim(const CallWriter& writer) {
  if (writer.call.IsCall("btrim")) {
    return writer.Fill(IsText(writer, 1, " ") ? "trim(#0)" : "btrim(#0, #1)");
  }
  if (IsText(writer, 0, " ")) return writer.Fill(writer.call.name + "(#1)");
  return writer.Fill(writer.call.IsCall("ltrim") ? "trim(LEADING #0 FROM #1)"
                                                 : "trim(TRAILING #0 FROM #1)");
}

Result<Sql> SparkSubstring(const CallWriter& writer) {
  return writer.Fill(writer.ConstantInteger(2) == INT32_MAX ? "substring(#0, #1)"
                                                            : "substring(#0, #1, #2)");
}

/// Text that every match of the pattern starts with; empty if that is not plain to see.
std::string_view LeadingLiteral(std::string_view pattern) {
  if (pattern.contains('|')) return {};
  const auto special = std::ranges::find_if(pattern, [](char c) {
    return c < ' ' || c > '~' || std::string_view(R"(\^$.?*+()[]{})").contains(c);
  });
  if (special == pattern.end()) return pattern;
  // A quantifier may make the last character optional.
  return {pattern.begin(), special == pattern.begin() ? special : special - 1};
}

/// For the functions whose second argument is a regular expression.
Result<Sql> SparkSearch(const CallWriter& writer) {
  CallWriter portable = writer;
  if (const Result<std::string> pattern = writer.ConstantText(1, "pattern")) {
    portable.args[1] = FIRELINE_TRY(writer.Pattern(*pattern));
    const std::string_view literal = LeadingLiteral(*pattern);
    if (writer.call.IsCall("rlike") && literal.size() > 1 &&
        writer.args[0].binding == Binding::kAtom) {
      // Spark searches bytes for text, but must decode a value to try a pattern on it.
      portable.args.push_back(writer.Text(literal));
      return portable.Fill("contains(#0, #2) AND #0 RLIKE #1");
    }
  }
  if (writer.call.IsCall("split") && IsText(writer, 1, "") && writer.ConstantInteger(2) > 0) {
    return writer.Refuse("with an empty pattern and a limit, on which its versions disagree");
  }
  return writer.call.IsCall("rlike") ? portable.Fill("#0 RLIKE #1")
                                     : portable.Invoke(writer.call.name);
}

/// A bad pattern gets the same error on every engine, if it is a constant.
Status CheckDatetimePattern(const CallWriter& writer) {
  if (const Result<std::string> pattern = writer.ConstantText(1, "pattern")) {
    FIRELINE_TRY(DatetimePattern::Compile(*pattern));
  }
  return {};
}

Result<Sql> SparkDateFormat(const CallWriter& writer) {
  FIRELINE_TRY(CheckDatetimePattern(writer));
  return writer.Invoke("date_format");
}

Result<Sql> SparkToTimestamp(const CallWriter& writer) {
  FIRELINE_TRY(CheckDatetimePattern(writer));
  Result<Sql> parsed = ParsedTime(writer);
  if (!writer.call.unchecked && (parsed || !writer.settings.utc)) return parsed;
  return writer.Invoke("try_to_timestamp");
}

Result<Sql> SparkCountedUnits(const CallWriter& writer) {
  return writer.Fill(
      fmt::format("{}({}, #1, #2)", writer.call.name, FIRELINE_TRY(UnitArgument(writer)).name));
}

}  // namespace

bool DependsOnZone(const Expr& call) {
  const bool takes_timestamp = std::ranges::any_of(
      call.args, [](const ExprPtr& arg) { return Holds(arg->type, IsTimestampType); });
  if (call.IsCall("cast") || call.IsCall("try_cast")) {
    if (ZoneFreeCast(call) != nullptr) return false;
    const auto is_local = [](const Type& type) {
      return type.id() == kString || type.id() == kDate;
    };
    return (takes_timestamp && Holds(call.type, is_local)) ||
           (Holds(call.type, IsTimestampType) && Holds(call.args[0]->type, is_local));
  }
  static constexpr auto kByTheClock = std::to_array<std::string_view>(
      {"+", "-", "hour", "minute", "second", "date_format", "date_trunc", "months_between",
       "timestampadd", "timestampdiff"});
  return call.IsCall("make_timestamp") ||
         (takes_timestamp && (call.unchecked || std::ranges::contains(kByTheClock, call.name)));
}

std::span<const Spelling> SparkSpellings() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {"cast", SparkCast},
      {"try_cast", SparkCast},
      {"+", "#0 + #1"},
      {"-", "#0 - #1"},
      {"*", "#0 * #1"},
      {"/", SparkDivision},
      {"%", SparkDivision},
      {"div", SparkDivision},
      {"pmod", SparkDivision},
      {"&", "#0 & #1"},
      {"|", "#0 | #1"},
      {"^", "#0 ^ #1"},
      {"~", "~#0"},
      {"negative", "-#0"},
      {"positive", "#0"},
      {"like", SparkLike},
      {"btrim", SparkTrim},
      {"ltrim", SparkTrim},
      {"rtrim", SparkTrim},
      {"substring", SparkSubstring},
      // A search decodes the text, which replaces the bad bytes.
      {"is_valid_utf8", "regexp_replace(#0, '^', '') = #0"},
      {"rlike", SparkSearch},
      {"regexp_extract", SparkSearch},
      {"regexp_extract_all", SparkSearch},
      {"regexp_instr", SparkSearch},
      {"regexp_replace", SparkSearch},
      {"split", SparkSearch},
      {"date_format", SparkDateFormat},
      {"to_timestamp", SparkToTimestamp},
      {"timestampadd", SparkCountedUnits},
      {"timestampdiff", SparkCountedUnits},
      // `a.b` could also be the column `b` of a table called `a`.
      {".", "#0[#1]"},
      {"[]", "#0[#1]"},
      {"size", SparkSize},
      {"element_at", SparkElementAt},
      {"struct", SparkStruct},
      {"array_concat", SparkArrayFunction},
      {"array_reverse", SparkArrayFunction},
  });
  return kSpellings;
}

}  // namespace fireline::sql_print
