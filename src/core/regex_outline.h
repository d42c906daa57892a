#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fireline {

/// What a pattern does to ASCII text, if it is regular in the strict sense: it has no look-around,
/// back reference, word boundary or possessive part.
struct RegexOutline {
  enum class Kind { kCharacter, kSequence, kChoice, kRepeat, kStart, kEnd };
  static constexpr int kUnbounded = -1;

  /// None for any other pattern, and for one that is not valid.
  static std::optional<RegexOutline> Of(std::string_view java_pattern);

  /// The longest text that is in every match; perhaps empty.
  [[nodiscard]] std::string RequiredText() const;
  [[nodiscard]] bool IsAnchored() const;

  Kind kind = Kind::kSequence;
  std::bitset<128> characters;  ///< For `kEnd`, the line breaks that it may also come before.
  char literal = 0;             ///< If it matches this character and no other, of any script.
  std::vector<RegexOutline> parts;
  int least = 0;
  int most = kUnbounded;
};

}  // namespace fireline
