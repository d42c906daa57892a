#include <array>

#include "core/calendar.h"
#include "core/datetime_pattern.h"
#include "core/text.h"
#include "engines/sql/print/casts.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/print/spellings.h"
#include "engines/sql/print/times.h"

namespace fireline::sql_print {
namespace {

using enum TypeId;

Sql MicrosBetween(const CallWriter& writer, const Sql& start, const Sql& end) {
  return writer.Fill("#0 - #1", {TrinoMicrosOf(writer, end), TrinoMicrosOf(writer, start)});
}

Sql ShiftedByMicros(const CallWriter& writer, const Sql& time, std::string_view sign,
                    const Sql& micros) {
  return TrinoTimestampAt(
      writer, writer.Fill(fmt::format("#0 {} #1", sign), {TrinoMicrosOf(writer, time), micros}));
}

Result<Sql> WriteTruncation(const CallWriter& writer) {
  const bool of_date = writer.call.IsCall("trunc");
  const CalendarUnit* unit =
      FindCalendarUnit(FIRELINE_TRY(writer.ConstantText(of_date ? 1 : 0, "unit")));
  if (unit == nullptr || (of_date && unit->months == 0 && unit->micros <= kMicrosPerDay)) {
    return writer.Fill("CAST(NULL AS #t)");
  }
  if (unit->micros == 1) return writer.args[1];
  return writer.Fill(fmt::format("date_trunc('{}', #{})", unit->name, of_date ? 0 : 1));
}

Result<Sql> WriteTimestampAdd(const CallWriter& writer) {
  const CalendarUnit unit = FIRELINE_TRY(UnitArgument(writer));
  if (unit.micros == 1) return ShiftedByMicros(writer, writer.args[2], "+", writer.args[1]);
  return writer.Fill(fmt::format("date_add('{}', #1, CAST(#2 AS timestamp(6)))", unit.name));
}

Result<Sql> WriteTimestampDiff(const CallWriter& writer) {
  const CalendarUnit unit = FIRELINE_TRY(UnitArgument(writer));
  if (unit.months > 0) return writer.Refuse(fmt::format("in {}s", unit.name));
  return writer.Fill(fmt::format("#0 / {}", unit.micros),
                     {MicrosBetween(writer, writer.args[1], writer.args[2])});
}

Result<Sql> WriteNextDay(const CallWriter& writer) {
  constexpr auto kDays = std::to_array<std::string_view>(
      {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
  const std::string name = AsciiLower(FIRELINE_TRY(writer.ConstantText(1, "day")));
  for (std::size_t day = 0; day < kDays.size(); ++day) {
    const std::string_view full = kDays.at(day);
    if (name == full || name == full.substr(0, 2) || name == full.substr(0, 3)) {
      return writer.Fill(
          fmt::format("date_add('day', ({} - day_of_week(#0)) % 7 + 1, #0)", day + 7));
    }
  }
  return writer.Fill("CAST(NULL AS date)");
}

Result<Sql> WriteDateFormat(const CallWriter& writer) {
  const std::string written = FIRELINE_TRY(writer.ConstantText(1, "pattern"));
  const DatetimePattern pattern = FIRELINE_TRY(DatetimePattern::Compile(written));
  std::string joda;
  std::string text;
  const auto add_text = [&] {
    const bool is_plain = text.find_first_not_of(" ,-./:_") == std::string::npos;
    joda += is_plain ? text : "'" + text + "'";
    text.clear();
  };
  bool has_signed_year = false;
  for (const auto& [letter, count, literal] : pattern.parts()) {
    const std::string run(count, letter == 'L' ? 'M' : letter);
    if (literal == "'" || std::string_view("QqXxZz").contains(letter) ||
        (letter == 'S' && count > 3)) {
      return writer.Refuse(
          fmt::format("with the {} of the pattern {}", Quoted(run + literal), Quoted(written)));
    }
    if (letter != 0) add_text();
    text += literal;
    joda += letter == 'a' ? "a" : run;
    has_signed_year = has_signed_year || run == "yyyy";
  }
  add_text();
  // Trino would round the fraction, even into the next day.
  const Expr& time = *writer.call.args[0];
  const bool is_date = time.IsCall("cast") && time.args[0]->type.id() == kDate;
  std::string form =
      is_date ? "format_datetime(#0, #1)" : "format_datetime(date_trunc('millisecond', #0), #1)";
  if (has_signed_year) {
    form = "IF(year(#0) > 9999, fail('Trino cannot format a year past 9999'), " + form + ")";
  }
  return writer.Fill(form, {writer.args[0], writer.Text(joda)});
}

Result<Sql> WriteUnixMicros(const CallWriter& writer) {
  return TrinoMicrosOf(writer, writer.args[0]);
}

Result<Sql> WriteTimestampMicros(const CallWriter& writer) {
  return TrinoTimestampAt(writer, writer.args[0]);
}

}  // namespace

Result<Sql> WriteTrinoTimeArithmetic(const CallWriter& writer) {
  const std::string& sign = writer.call.name;
  if (sign == "*" || sign == "/") return writer.Refuse("on an interval that is not a constant");
  if (!writer.TypeOf(0).IsTemporal()) return writer.Fill(fmt::format("#0 {} #1", sign));
  switch (writer.TypeOf(1).id()) {
    case kDate:
      return writer.Fill(fmt::format("date_diff('day', #1, #0) * {}", kMicrosPerDay));
    case kTimestamp:
      return MicrosBetween(writer, writer.args[1], writer.args[0]);
    default:
      break;
  }
  if (const Value* interval = writer.Constant(1)) {
    if (const Result<std::string> literal = LiteralSql(*interval, Dialect::kTrino)) {
      return writer.Fill(fmt::format("#0 {} #1", sign), {writer.args[0], {*literal}});
    }
  }
  if (writer.TypeOf(1).id() == kMonthInterval) {
    return writer.Fill(fmt::format("date_add('month', 0 {} #1, #0)", sign));
  }
  return ShiftedByMicros(writer, writer.args[0], sign, writer.args[1]);
}

std::span<const Spelling> TrinoTimeSpellings() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {"year", BigintForm{"year(#0)"}},
      {"quarter", BigintForm{"quarter(#0)"}},
      {"month", BigintForm{"month(#0)"}},
      {"weekofyear", BigintForm{"week(#0)"}},
      {"dayofyear", BigintForm{"day_of_year(#0)"}},
      {"dayofmonth", BigintForm{"day(#0)"}},
      {"dayofweek", BigintForm{"day_of_week(#0) % 7 + 1"}},
      {"weekday", BigintForm{"day_of_week(#0) - 1"}},
      {"hour", BigintForm{"hour(#0)"}},
      {"minute", BigintForm{"minute(#0)"}},
      {"second", BigintForm{"second(#0)"}},
      {"datediff", BigintForm{"date_diff('day', #1, #0)"}},
      {"date_add", "date_add('day', #1, #0)"},
      {"add_months", "date_add('month', #1, #0)"},
      {"last_day", "last_day_of_month(#0)"},
      {"make_date", "TRY_CAST(format('%s-%s-%s', #0, #1, #2) AS date)"},
      {"next_day", WriteNextDay},
      {"trunc", WriteTruncation},
      {"date_trunc", WriteTruncation},
      {"timestampadd", WriteTimestampAdd},
      {"timestampdiff", WriteTimestampDiff},
      {"date_format", WriteDateFormat},
      {"to_timestamp", ParsedTime},
      {"unix_micros", WriteUnixMicros},
      {"timestamp_micros", WriteTimestampMicros},
  });
  return kSpellings;
}

}  // namespace fireline::sql_print
