#include "core/duration.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/calendar.h"
#include "core/text.h"

namespace fireline {
namespace {

struct TimeUnit {
  std::int64_t micros;
  std::array<std::string_view, 5> names;
};

constexpr std::array<TimeUnit, 6> kTimeUnits = {{
    {7 * kMicrosPerDay, {"w", "week", "weeks"}},
    {kMicrosPerDay, {"d", "day", "days"}},
    {kMicrosPerHour, {"h", "hour", "hours"}},
    {kMicrosPerMinute, {"m", "min", "minute", "minutes"}},
    {kMicrosPerSecond, {"s", "sec", "second", "seconds"}},
    {1000, {"ms"}},
}};

}  // namespace

std::optional<std::int64_t> ParseDuration(std::string_view text) {
  constexpr double kLongest = 1e18;
  double micros = 0;
  text = TrimBlanks(text);
  do {
    double amount = 0;
    const auto [end, error] =
        std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
    if (error != std::errc{} || !IsDigit(text.front())) return std::nullopt;
    const auto* next = std::find_if(end, text.end(), IsDigit);
    const std::string_view name = TrimBlanks({end, next});
    const auto* unit = std::ranges::find_if(kTimeUnits, [&](const TimeUnit& known) {
      return std::ranges::contains(known.names, name);
    });
    if (name.empty() || unit == kTimeUnits.end()) return std::nullopt;
    micros += amount * static_cast<double>(unit->micros);
    text = {next, text.end()};
  } while (!text.empty());
  if (micros > kLongest) return std::nullopt;
  return std::llround(micros);
}

std::string FormatDuration(std::int64_t micros) {
  // From days down: people do not count an age in weeks.
  for (std::size_t i = 1; i + 1 < kTimeUnits.size(); ++i) {
    const TimeUnit& unit = kTimeUnits.at(i);
    const TimeUnit& smaller = kTimeUnits.at(i + 1);
    if (micros < unit.micros) continue;
    std::string text = WithCommas(micros / unit.micros).append(unit.names[0]);
    const std::int64_t rest = micros % unit.micros / smaller.micros;
    return rest == 0 ? text : fmt::format("{} {}{}", text, rest, smaller.names[0]);
  }
  return micros == 0 ? "0s" : fmt::format("{}ms", static_cast<double>(micros) / 1000);
}

}  // namespace fireline
