#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"

namespace fireline {

/// A Spark datetime pattern, such as `dd.MM.yyyy HH:mm`, in UTC and English. Thread-safe.
class DatetimePattern {
 public:
  /// Fails, naming the letter, on a pattern that we cannot honour.
  static Result<DatetimePattern> Compile(std::string_view pattern);

  /// Microseconds since 1970, if the whole text fits the pattern and is a real time.
  [[nodiscard]] std::optional<std::int64_t> Parse(std::string_view text) const;
  [[nodiscard]] std::string Format(std::int64_t micros) const;
  /// Whether the pattern has a time of day.
  [[nodiscard]] bool HasTime() const;

  /// A run of one pattern letter, or literal text when `letter` is 0.
  struct Part {
    char letter = 0;
    int count = 0;
    std::string text;
  };

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

 private:
  std::vector<Part> parts_;
};

}  // namespace fireline
