#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/regex_outline.h"

namespace fireline {

/// Tells whether a pattern is found in texts, at one table look-up a byte and with no backtracking.
/// It gives a text up at the first byte that is not ASCII, or a line break that `$` would see.
class RegexAutomaton {
 public:
  static constexpr std::uint8_t kAbsent = 0;
  static constexpr std::uint8_t kFound = 1;
  static constexpr std::uint8_t kUndecided = 2;

  /// None if it would need too many states.
  static std::optional<RegexAutomaton> Of(const RegexOutline& outline);

  /// Sets the outcome of each of the rows, fastest if they are in order of length.
  void Run(std::span<const std::string_view> texts, std::span<const std::uint32_t> rows,
           std::span<std::uint8_t> outcomes) const;

 private:
  class Builder;

  /// A state is the start of its 256 entries. The first four lead only to themselves.
  std::vector<std::uint16_t> next_;
  std::vector<std::uint8_t> outcome_at_end_;  ///< By the state's number.
  std::uint16_t start_ = 0;
};

}  // namespace fireline
