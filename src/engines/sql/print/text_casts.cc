#include "engines/sql/print/casts.h"

namespace fireline::sql_print {
namespace {

using enum TypeId;

/// Matches a whole text, with the blanks at either end that a cast ignores; `body` is group 1.
Result<Sql> TrimmedPattern(const CallWriter& writer, std::string_view body,
                           std::string_view ignored_tail = {}) {
  return writer.Pattern(
      fmt::format(R"(\A{0}({1}){2}{0}\z)", R"([\x00-\x20\x7F]*)", body, ignored_tail));
}

/// Only a whole date may go on to `after_day`.
std::string DatePattern(int max_year_digits, std::string_view after_day) {
  return fmt::format(R"([+-]?\d{{4,{}}}(?:-\d\d?(?:-\d\d?{})?)?)", max_year_digits, after_day);
}

/// The date at the start of a text, with 1 for a missing month or day.
Sql CompletedDate(const CallWriter& writer, const Sql& text) {
  return writer.Fill(R"(regexp_extract(#0 || '-1-1', '\A\+?(-?\d+-\d+-\d+)', 1))", {text});
}

Result<Sql> TextAsDate(const CallWriter& writer, const Sql& text) {
  const Sql pattern = FIRELINE_TRY(TrimmedPattern(writer, DatePattern(7, "(?:[ T](?s:.*))?")));
  const Sql date = CompletedDate(writer, writer.Fill("regexp_extract(#0, #1, 1)", {text, pattern}));
  return writer.Fill("TRY_CAST(#0 AS date)", {date});
}

Result<Sql> TextAsFloating(const CallWriter& writer, const Sql& text) {
  return writer.Fill(
      "coalesce(TRY_CAST(#0 AS #t), CAST(CASE WHEN regexp_like(#0, #1) THEN 'NaN' "
      "WHEN regexp_like(#0, #2) THEN IF(strpos(#0, '-') > 0, '-Infinity', 'Infinity') END AS #t))",
      {text, FIRELINE_TRY(TrimmedPattern(writer, "(?i)nan")),
       FIRELINE_TRY(TrimmedPattern(writer, "(?i)[+-]?inf(?:inity)?"))});
}

}  // namespace

Result<Sql> TextAsInteger(const CallWriter& writer, const Sql& text) {
  if (writer.call.IsCall("try_cast")) {
    return writer.Fill("TRY_CAST(regexp_extract(#0, #1, 1) AS #t)",
                       {text, FIRELINE_TRY(TrimmedPattern(writer, R"([+-]?\d+)"))});
  }
  // The fraction is dropped, and `.5` is 0.
  return writer.Fill("TRY_CAST(regexp_replace(regexp_extract(#0, #1, 1), #2, '$10$2') AS #t)",
                     {text, FIRELINE_TRY(TrimmedPattern(writer, R"([+-]?(?:\d+\.?|\.))", R"(\d*)")),
                      FIRELINE_TRY(writer.Pattern(R"(\A([+-]?)(\d*)\.)"))});
}

Result<Sql> TrinoTextAsTimestamp(const CallWriter& writer, const Sql& text) {
  constexpr std::string_view kZone =
      R"([\x00-\x20\x7F]*(Z|(?i:UTC?|GMT)(?:[+-][\d:]+)?|[+-][\d:]+|[A-Za-z]\S*/\S+))";
  const std::string time = fmt::format(
      R"((?:[ T](?:[01]?\d|2[0-3])(?::[0-5]?\d(?::[0-5]?\d(?:\.\d*)?(?:{})?)?)?)?)", kZone);
  const Sql pattern = FIRELINE_TRY(TrimmedPattern(writer, DatePattern(6, time)));
  const Sql valid = writer.Fill("regexp_extract(#0, #1, 1)", {text, pattern});
  const std::string date = CompletedDate(writer, {"#0"}).text;
  // Trino raises on a zone that it does not know, where it might otherwise guess.
  return writer.Fill(
      "CAST(with_timezone(TRY_CAST(" + date +
          R"( || ' ' || coalesce(regexp_extract(#0 || ':0', '[ T](\d+:\d+(:\d+(\.\d{1,6})?)?)', 1),)"
          " '0:0') AS timestamp(6)), coalesce(regexp_extract(#0, #1, 2), 'UTC')) AT TIME ZONE 'UTC'"
          " AS timestamp(6))",
      {valid, pattern});
}

Result<Sql> TrinoCastFromText(const CallWriter& writer, const Sql& text) {
  switch (writer.call.type.id()) {
    case kBoolean:
      return writer.Fill(
          "CASE WHEN regexp_like(#0, #1) THEN TRUE WHEN regexp_like(#0, #2) THEN FALSE END",
          {text, FIRELINE_TRY(TrimmedPattern(writer, "(?i)t|true|y|yes|1")),
           FIRELINE_TRY(TrimmedPattern(writer, "(?i)f|false|n|no|0"))});
    case kDecimal:
      return writer.Fill("TRY_CAST(regexp_extract(#0, #1, 1) AS #t)",
                         {text, FIRELINE_TRY(TrimmedPattern(
                                    writer, R"([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)"))});
    case kFloat:
    case kDouble:
      return TextAsFloating(writer, text);
    case kBinary:
      return writer.Fill("to_utf8(#0)", {text});
    case kDate:
      return TextAsDate(writer, text);
    case kTimestamp:
      return TrinoTextAsTimestamp(writer, text);
    default:
      return TextAsInteger(writer, text);
  }
}

}  // namespace fireline::sql_print
