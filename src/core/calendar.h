#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fireline {

inline constexpr std::int64_t kMicrosPerSecond = 1'000'000;
inline constexpr std::int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
inline constexpr std::int64_t kMicrosPerHour = 60 * kMicrosPerMinute;
inline constexpr std::int64_t kMicrosPerDay = 24 * kMicrosPerHour;

/// A day of the proleptic Gregorian calendar. Spark's years go beyond those of `std::chrono`.
struct CivilDate {
  int year = 1970;
  int month = 1;
  int day = 1;
};

/// Division that rounds down, so that times before 1970 land on the right day.
constexpr std::int64_t FloorDivide(std::int64_t value, std::int64_t positive_divisor) {
  return (value / positive_divisor) - static_cast<std::int64_t>(value % positive_divisor < 0);
}

constexpr std::int64_t FloorModulo(std::int64_t value, std::int64_t positive_divisor) {
  const std::int64_t remainder = value % positive_divisor;
  return remainder < 0 ? remainder + positive_divisor : remainder;
}

/// Monday is 0.
constexpr std::int64_t Weekday(std::int64_t days) { return FloorModulo(days + 3, 7); }

int DaysInMonth(int year, int month);
/// Days since 1970-01-01; no value if there is no such date.
std::optional<std::int64_t> ToDays(CivilDate date);
CivilDate ToCivil(std::int64_t days);

/// As Spark casts a string to a date: `yyyy`, `yyyy-m` or `yyyy-m-d`, then anything after a
/// space or a `T`.
std::optional<std::int64_t> ParseDate(std::string_view text);
/// As Spark casts a string to a timestamp, in UTC unless the text has an offset or a zone.
std::optional<std::int64_t> ParseTimestamp(std::string_view text);

/// `2024-02-29`
std::string FormatDate(std::int64_t days);
/// `2024-02-29 12:30:00.25`, in UTC.
std::string FormatTimestamp(std::int64_t micros);
/// `2024-02-29T12:30:00.25Z`
std::string FormatInstant(std::int64_t micros);

}  // namespace fireline
