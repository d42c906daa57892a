#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/regex.h"
#include "fireline/error.h"

namespace fireline {

/// A format of Python's `datetime.strptime`, such as `%d/%m/%Y`, in the C locale. Thread-safe.
class StrptimeFormat {
 public:
  /// Fails, saying why, on a format that Python can read nothing with.
  static Result<StrptimeFormat> Compile(std::string_view format);

  /// Whether all the text fits the format and is a real time.
  [[nodiscard]] Result<bool> Fits(std::string_view text) const;

  /// A regular expression of Java's for the text's shape. Its groups are the fields that can be
  /// of that shape and yet unreal.
  [[nodiscard]] const std::string& pattern() const { return pattern_; }
  /// The group of the last of these directives in the format, which is the one that counts; or 0.
  [[nodiscard]] std::size_t GroupOf(std::string_view directives) const;
  /// Whether the date comes from a week's number and a weekday.
  [[nodiscard]] bool CountsWeeks() const;

  static constexpr std::string_view kMonthDirectives = "mbB";
  static constexpr std::string_view kWeekdayDirectives = "aAwu";
  static constexpr std::string_view kShortMonths =
      "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
  static constexpr std::string_view kShortWeekdays = "mon|tue|wed|thu|fri|sat|sun";

 private:
  Status Append(std::string_view format);
  Status AppendDirective(std::string_view directive);
  [[nodiscard]] std::optional<int> Field(const Regex::Match& match,
                                         std::string_view directives) const;
  [[nodiscard]] std::optional<std::int64_t> Day(const Regex::Match& match, int year) const;

  std::string pattern_;
  std::string used_;      ///< The letters of the directives so far.
  std::string captured_;  ///< Those of them that have a group.
  Regex regex_;
};

}  // namespace fireline
