#include "engines/spark/settings.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace fireline::spark {
namespace {

bool IsUtc(std::string_view zone) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"UTC", "GMT", "UCT", "UT", "Z", "Zulu", "Universal", "+00:00", "-00:00"});
  if (zone.starts_with("Etc/")) zone.remove_prefix(4);
  return std::ranges::contains(kNames, zone);
}

}  // namespace

void TakeSetting(std::string_view name, std::string_view value, SessionSettings& settings) {
  if (name == kAnsiSetting) settings.ansi = EqualsIgnoreCase(TrimBlanks(value), "true");
  if (name == kTimeZoneSetting) settings.utc = IsUtc(TrimBlanks(value));
}

}  // namespace fireline::spark
