#include <array>

#include <fmt/ranges.h>

#include "cells/json_datum.h"
#include "cells/strptime_format.h"
#include "core/text.h"
#include "engines/sql/print/spellings.h"

// The tests of a cell that have Python's meaning, in SQL that both servers share.

namespace fireline::sql_print {
namespace {

// The repeats are possessive, so that Java needs no stack for a long cell.
constexpr std::string_view kJsonString =
    R"("(?:[^"\\\x00-\x1F]++|\\["\\/bfnrt]|\\u[0-9A-Fa-f]{4})*+")";
constexpr std::string_view kJsonScalar =
    R"(null|true|false|NaN|-?Infinity|-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][+-]?\d++)?)";
constexpr std::string_view kFlatJsonContainer =
    R"(\[(?:[0"](?:,[0"])*+)?\]|\{(?:":[0"](?:,":[0"])*+)?\})";

/// The servers' own parsers have other ideas of quotes, NaN, limits and trailing text. So each
/// string becomes `"` and any other scalar `0`, and then containers fold to `0`, a level a pass.
Result<Sql> WriteIsJson(const CallWriter& writer) {
  const std::string tokens =
      fmt::format(R"(\A(?:[\[\]{{}},: \t\n\r]|{}|{})*+\z)", kJsonString, kJsonScalar);
  const Sql outline = writer.Fill(
      R"(CAST(regexp_replace(regexp_replace(regexp_replace(#0, #1, '"'), #2, '0'), #3, '') AS #s))",
      {writer.args[0], FIRELINE_TRY(writer.Pattern(kJsonString)),
       FIRELINE_TRY(writer.Pattern(kJsonScalar)), FIRELINE_TRY(writer.Pattern(R"([ \t\n\r]+)"))});
  const Sql folds =
      writer.Fill(fmt::format("{}(sequence(1, least(length(#0), {})), #0, "
                              "(#v, #w) -> IF(length(#v) > 1, regexp_replace(#v, #1, '0'), #v), "
                              R"(#v -> #v IN ('0', '"')))",
                              writer.OnSpark() ? "aggregate" : "reduce", kMaxJsonCellDepth),
                  {outline, FIRELINE_TRY(writer.Pattern(kFlatJsonContainer))});
  return writer.Fill("CASE WHEN regexp_like(#0, #1) THEN #2 WHEN #0 IS NOT NULL THEN false END",
                     {writer.args[0], FIRELINE_TRY(writer.Pattern(tokens)), folds});
}

/// Forms for what `StrptimeFormat::Fits` asks of text that has the right shape. In them, `#0` is
/// the text and `#1` the format's pattern.
class RealTimeForms {
 public:
  explicit RealTimeForms(const StrptimeFormat& format) : format_(format) {}

  [[nodiscard]] std::vector<std::string> Conditions() const {
    std::vector<std::string> all = {"regexp_like(#0, #1)"};
    if (Has("S")) all.push_back(Number("S") + " < 60");
    if (Has("z")) all.push_back(fmt::format("regexp_like({}, '{}')", Text("z"), kRealOffset));

    const bool is_iso = format_.CountsWeeks() && !Has("UW");
    const bool has_century = is_iso || (Has("Y") && IsLast("Y", "yY"));
    const std::string year = Number(is_iso ? "G" : "yY");
    if (has_century) all.push_back(year + " > 0");
    if (!Has("j") && !format_.CountsWeeks()) {
      if (Has("d") && Has(StrptimeFormat::kMonthDirectives)) all.push_back(DayIsInMonth());
    } else if (has_century) {
      // Other days and weeks run on into the next year, or back into the last.
      const std::string day = Has("j") ? Number("j") : DayOfEdgeYear(false);
      all.push_back(fmt::format("({} < 9999 OR {} <= 365)", year, day));
      if (!Has("j")) all.push_back(fmt::format("({} > 1 OR {} >= 1)", year, DayOfEdgeYear(true)));
    }
    return all;
  }

  /// Python then counts the days in 1904 if the cell says February 29, and otherwise in 1900.
  [[nodiscard]] bool HasTwoDatesAndNoYear() const {
    return !Has("yY") && Has("d") && Has(StrptimeFormat::kMonthDirectives) &&
           (Has("j") || format_.CountsWeeks());
  }

 private:
  static constexpr std::string_view kRealOffset = "^(Z|.([01].|2[0-3])(:..(:.*)?|[0-9.]+))$";

  [[nodiscard]] bool Has(std::string_view letters) const { return format_.GroupOf(letters) > 0; }

  [[nodiscard]] bool IsLast(std::string_view some, std::string_view all) const {
    return format_.GroupOf(some) == format_.GroupOf(all);
  }

  [[nodiscard]] std::string Text(std::string_view letters) const {
    return fmt::format("regexp_extract(#0, #1, {})", format_.GroupOf(letters));
  }

  [[nodiscard]] std::string Number(std::string_view letters) const {
    return fmt::format("TRY_CAST(trim({}) AS int)", Text(letters));
  }

  /// From 1.
  [[nodiscard]] std::string PlaceIn(std::string_view names, std::string_view letters) const {
    return fmt::format("CAST((position(lower(substr({}, 1, 3)) IN '{}') + 3) / 4 AS int)",
                       Text(letters), names);
  }

  [[nodiscard]] std::string DayIsInMonth() const {
    const std::string month = IsLast("m", StrptimeFormat::kMonthDirectives)
                                  ? Number("m")
                                  : PlaceIn(StrptimeFormat::kShortMonths, "bB");
    const std::string february =
        Has("yY") ? fmt::format("IF({0} % IF({0} % 100 = 0, 400, 4) = 0, 29, 28)", Number("yY"))
                  : "28";
    return fmt::format(
        "({0} <= 28 OR {0} <= CASE {1} WHEN 2 THEN {2} "
        "WHEN 4 THEN 30 WHEN 6 THEN 30 WHEN 9 THEN 30 WHEN 11 THEN 30 ELSE 31 END)",
        Number("d"), month, february);
  }

  /// The day that a week and a weekday name, from 1, in the year 1, which starts on a Monday, or
  /// in 9999, which starts on a Friday.
  [[nodiscard]] std::string DayOfEdgeYear(bool is_first) const {
    const std::string weekday = IsLast("wu", StrptimeFormat::kWeekdayDirectives)
                                    ? Number("wu")
                                    : PlaceIn(StrptimeFormat::kShortWeekdays, "aA");
    const std::string week = Number(Has("UW") ? "UW" : "V");
    if (Has("U") && IsLast("U", "UW")) {
      return fmt::format("7 * {} + {} % 7 - {}", week, weekday, is_first ? 0 : 4);
    }
    // To %W, the week 0 of a year that starts on a Monday is its week 1.
    if (is_first && Has("W")) return week + " + 1";
    return fmt::format("7 * {} + ({} + 6) % 7 - {}", week, weekday, is_first ? 6 : 3);
  }

  const StrptimeFormat& format_;
};

Result<Sql> WriteFitsStrptime(const CallWriter& writer) {
  const std::string written = FIRELINE_TRY(writer.ConstantText(1, "format"));
  const StrptimeFormat format = FIRELINE_TRY(StrptimeFormat::Compile(written));
  const RealTimeForms forms(format);
  if (forms.HasTwoDatesAndNoYear()) {
    return writer.Refuse(
        fmt::format("with {}, which names the day in two ways and has no year", Quoted(written)));
  }
  return writer.Fill(fmt::to_string(fmt::join(forms.Conditions(), " AND ")),
                     {writer.args[0], FIRELINE_TRY(writer.Pattern(format.pattern()))});
}

Result<Sql> RefuseJsonSchema(const CallWriter& writer) {
  return writer.Refuse("because SQL cannot validate a JSON Schema; only the local engine can");
}

Result<Sql> RefuseLooseTime(const CallWriter& writer) {
  return writer.Refuse("because SQL cannot read free-form times; only the local engine can");
}

}  // namespace

std::span<const Spelling> PythonTestSpellings() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {"fireline_is_json", WriteIsJson},
      {"fireline_fits_strptime", WriteFitsStrptime},
      {"fireline_fits_json_schema", RefuseJsonSchema},
      {"fireline_is_loose_time", RefuseLooseTime},
  });
  return kSpellings;
}

}  // namespace fireline::sql_print
