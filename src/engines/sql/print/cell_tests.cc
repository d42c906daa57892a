#include <array>

#include "core/text.h"
#include "engines/sql/print/spellings.h"
#include "engines/sql/print/times.h"

// Our own tests of a cell's spelling, in SQL that both servers share.

namespace fireline::sql_print {
namespace {

constexpr std::string_view kPlainNumber = R"([+-]?(?:\d+\.?\d*|\.\d+))";
constexpr std::string_view kIsoDate = R"(\d{4}-\d\d-\d\d)";
constexpr std::string_view kIsoTime = R"([T ](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?)";

Result<Sql> WholeCell(const CallWriter& writer, std::string_view pattern) {
  return writer.Pattern(fmt::format(R"(\A{}\z)", pattern));
}

Result<Sql> WriteIsType(const CallWriter& writer) {
  const std::string type = FIRELINE_TRY(writer.ConstantText(1, "type"));
  const Sql& cell = writer.args[0];
  if (type == "integer" || type == "boolean") {
    const std::string_view pattern = type == "integer" ? R"([+-]?\d+)" : "(?i:true|false)";
    return writer.Fill("regexp_like(#0, #1)", {cell, FIRELINE_TRY(WholeCell(writer, pattern))});
  }
  if (type == "number") {
    return writer.Fill(
        "regexp_like(#0, #1) OR "
        "(regexp_like(#0, #2) AND abs(TRY_CAST(#0 AS double)) <= 1.7976931348623157E308)",
        {cell, FIRELINE_TRY(WholeCell(writer, kPlainNumber)),
         FIRELINE_TRY(WholeCell(writer, fmt::format(R"({}[eE][+-]?\d+)", kPlainNumber)))});
  }
  if (type != "date" && type != "timestamp") {
    return EvaluationError("{} is not integer, number, boolean, date or timestamp", Quoted(type));
  }
  const std::string pattern =
      type == "date" ? std::string(kIsoDate)
                     : fmt::format("{}(?:{}(?:Z|{})?)?", kIsoDate, kIsoTime, kOffsetPattern);
  return writer.Fill(
      "regexp_like(#0, #1) AND (TRY_CAST(substr(#0, 1, 10) AS date) IS NOT NULL OR #0 IS NULL)",
      {cell, FIRELINE_TRY(WholeCell(writer, pattern))});
}

Result<Sql> WriteFitsPattern(const CallWriter& writer) {
  return writer.Fill("CASE WHEN #0 IS NOT NULL THEN #1 IS NOT NULL END",
                     {writer.args[0], FIRELINE_TRY(ParsedTime(writer))});
}

Result<Sql> WriteDataType(const CallWriter& writer) {
  return writer.Fill(
      "CASE WHEN #0 IS NULL THEN 0 WHEN regexp_like(#0, #1) THEN 2 WHEN regexp_like(#0, #2) THEN 1 "
      "WHEN #0 IN ('true', 'false') THEN 3 ELSE 4 END",
      {writer.args[0], FIRELINE_TRY(WholeCell(writer, R"([+-]? ?\d+)")),
       FIRELINE_TRY(WholeCell(writer, R"([+-]? ?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)"))});
}

}  // namespace

std::span<const Spelling> CellTestSpellings() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {"fireline_is_type", WriteIsType},
      {"fireline_fits_pattern", WriteFitsPattern},
      {"fireline_data_type", WriteDataType},
  });
  return kSpellings;
}

}  // namespace fireline::sql_print
