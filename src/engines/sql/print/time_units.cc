#include <array>
#include <utility>

#include "core/calendar.h"
#include "core/text.h"
#include "engines/sql/print/times.h"

namespace fireline::sql_print {

const CalendarUnit* FindCalendarUnit(std::string_view word) {
  static constexpr auto kUnits = std::to_array<std::pair<std::string_view, CalendarUnit>>({
      {" year yyyy yy ", {"year", 12}},
      {" quarter ", {"quarter", 3}},
      {" month mon mm ", {"month", 1}},
      {" week ", {"week", 0, 7 * kMicrosPerDay}},
      {" day dd dayofyear ", {"day", 0, kMicrosPerDay}},
      {" hour ", {"hour", 0, kMicrosPerHour}},
      {" minute ", {"minute", 0, kMicrosPerMinute}},
      {" second ", {"second", 0, kMicrosPerSecond}},
      {" millisecond ", {"millisecond", 0, 1000}},
      {" microsecond ", {"microsecond", 0, 1}},
  });
  if (word.contains(' ')) return nullptr;
  for (const auto& [words, unit] : kUnits) {
    if (words.contains(' ' + AsciiLower(word) + ' ')) return &unit;
  }
  return nullptr;
}

Result<CalendarUnit> UnitArgument(const CallWriter& writer) {
  const std::string word = FIRELINE_TRY(writer.ConstantText(0, "unit"));
  if (const CalendarUnit* unit = FindCalendarUnit(word)) return *unit;
  return EvaluationError("{} is not a unit of time", Quoted(word));
}

}  // namespace fireline::sql_print
