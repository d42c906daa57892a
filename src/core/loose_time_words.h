#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace fireline {

/// A number, a run of letters, or one other character. Any blank reads as a space.
struct TimeWord {
  enum class Kind { kEnd, kInteger, kDecimal, kMonth, kWeekday, kHalfOfDay, kUnit, kOther };

  Kind kind = Kind::kEnd;
  std::string_view text;
  /// A number's whole part, capped at 10^12; a month from 1; the hours that `am` or `pm` adds; or
  /// the seconds in a unit.
  std::int64_t value = 0;
  std::int64_t millionths = 0;  ///< A decimal's fraction.
  bool is_filler = false;       ///< May be passed over, as `at`, `th` and commas are.

  [[nodiscard]] bool IsNumber() const { return kind == Kind::kInteger || kind == Kind::kDecimal; }
  /// Some digits of a number, as a number.
  [[nodiscard]] int Digits(std::size_t from, std::size_t count) const;
};

std::vector<TimeWord> SplitTimeWords(std::string_view text);

/// The parts of a date in the order of their writing, of which few say what they are.
class LooseDate {
 public:
  enum class Role { kUnknown, kYear, kMonth };
  struct Fields {
    std::optional<std::int64_t> year;
    std::optional<std::int64_t> month;
    std::optional<std::int64_t> day;
  };

  /// False for a second year or month, or a fourth part.
  bool Add(std::int64_t value, Role role = Role::kUnknown);
  /// A month's name, or an integer, which is a year if it has three digits or more.
  bool Add(const TimeWord& word);

  [[nodiscard]] std::size_t size() const { return parts_.size(); }
  [[nodiscard]] bool HasRoomForDay(std::int64_t day) const;
  [[nodiscard]] Fields Resolve() const;

  /// The year from 1976 to 2075 that ends in two digits; any longer year as it is.
  static std::int64_t WithCentury(std::int64_t year);

 private:
  /// The role of each part, such as `mdy`.
  [[nodiscard]] std::string_view Order() const;

  std::vector<std::int64_t> parts_;
  std::optional<std::size_t> year_at_;
  std::optional<std::size_t> month_at_;
};

}  // namespace fireline
