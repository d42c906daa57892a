#pragma once

#include <cstdint>
#include <string_view>

#include "engines/sql/print/call_writer.h"

namespace fireline::sql_print {

/// Matches an offset from UTC of at most 18 hours.
inline constexpr std::string_view kOffsetPattern =
    R"([+-](?:0\d|1[0-7]|\d(?!\d))(?::?[0-5]\d|:\d(?!\d)){0,2}|[+-]18(?::0?0|00){0,2})";

/// A span of whole months, or else of microseconds.
struct CalendarUnit {
  std::string_view name;  ///< As both servers call it.
  std::int64_t months = 0;
  std::int64_t micros = 0;
};

/// Takes any of Spark's names for a unit. A null pointer for other words.
const CalendarUnit* FindCalendarUnit(std::string_view word);
/// The unit that is the first argument of `timestampadd` or `timestampdiff`.
Result<CalendarUnit> UnitArgument(const CallWriter& writer);

/// The first argument read by the datetime pattern that is the second, or null if it does not fit.
/// Neither server's own parser will do: Trino's is lenient, and Spark's raises on a text that its
/// older parser would have taken.
Result<Sql> ParsedTime(const CallWriter& writer);

/// `+`, `-`, `*` and `/` with a time or an interval.
Result<Sql> WriteTrinoTimeArithmetic(const CallWriter& writer);

}  // namespace fireline::sql_print
