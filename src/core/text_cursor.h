#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/calendar.h"
#include "core/text.h"

namespace fireline {

/// Reads the fields of a date or a time from left to right.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool AtEnd() const { return rest_.empty(); }
  [[nodiscard]] bool AtDigit() const { return !AtEnd() && IsDigit(rest_.front()); }
  [[nodiscard]] std::string_view Rest() const { return rest_; }

  bool Take(char expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Ignores case.
  bool Take(std::string_view expected) {
    if (!EqualsIgnoreCase(rest_.substr(0, expected.size()), expected)) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }

  /// `max_digits` is at most 9.
  std::optional<int> TakeNumber(int min_digits, int max_digits) {
    int value = 0;
    int digits = 0;
    for (; digits < max_digits && AtDigit(); ++digits) value = (value * 10) + TakeDigit();
    if (digits < min_digits) return std::nullopt;
    return value;
  }

  /// Digits past the sixth are dropped.
  std::int64_t TakeFractionAsMicros() {
    std::int64_t micros = 0;
    for (std::int64_t unit = kMicrosPerSecond / 10; AtDigit(); unit /= 10) {
      micros += TakeDigit() * unit;
    }
    return micros;
  }

  /// `Z`, or `+h`, `+hh:mm`, `+hhmm` or `+hh:mm:ss`, or `UTC` or `GMT` with or without one.
  std::optional<std::int64_t> TakeUtcOffset() {
    if (Take('Z')) return 0;
    const bool named = Take("UTC") || Take("GMT") || Take("UT");
    const bool behind = Take('-');
    if (!behind && !Take('+')) return named ? std::optional<std::int64_t>(0) : std::nullopt;
    const std::optional<int> hours = TakeNumber(1, 2);
    const auto take_part = [this] {
      if (Take(':')) return TakeNumber(1, 2);
      return AtDigit() ? TakeNumber(2, 2) : 0;
    };
    const std::optional<int> minutes = take_part();
    const std::optional<int> seconds = take_part();
    if (!hours || !minutes || !seconds || *minutes > 59 || *seconds > 59) return std::nullopt;
    const std::int64_t offset =
        (*hours * kMicrosPerHour) + (*minutes * kMicrosPerMinute) + (*seconds * kMicrosPerSecond);
    if (offset > 18 * kMicrosPerHour) return std::nullopt;
    return behind ? -offset : offset;
  }

 private:
  int TakeDigit() {
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
};

}  // namespace fireline
