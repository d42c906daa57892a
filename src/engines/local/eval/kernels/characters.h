#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/utf8.h"

namespace fireline {

/// The length in code points, counted eight bytes at a time.
inline std::int64_t CharacterCount(std::string_view text) {
  constexpr std::uint64_t kLowBits = 0x0101010101010101;
  std::int64_t count = std::ssize(text);
  const auto continuations_at = [&](std::size_t offset) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + offset, sizeof word);
    return (word >> 7) & ~(word >> 6) & kLowBits;
  };
  const auto sum_of_bytes = [](std::uint64_t word) {
    return static_cast<std::int64_t>((word * kLowBits) >> 56);
  };
  if (text.size() < 8) {
    for (const char byte : text) count -= static_cast<int>(IsContinuationByte(byte));
    return count;
  }
  std::size_t offset = 0;
  for (; offset + 8 < text.size(); offset += 8) count -= sum_of_bytes(continuations_at(offset));
  // The last word overlaps the one before; the shift drops the bytes already counted.
  return count -
         sum_of_bytes(continuations_at(text.size() - 8) >> (8 * (offset + 8 - text.size())));
}

/// The first `count` code points, or all if there are fewer.
inline std::string_view FirstCharacters(std::string_view text, std::int64_t count) {
  std::size_t end = 0;
  for (; count > 0 && end < text.size(); --count) end = NextCharacter(text, end);
  return text.substr(0, end);
}

inline std::string_view AfterCharacters(std::string_view text, std::int64_t count) {
  return text.substr(FirstCharacters(text, count).size());
}

}  // namespace fireline
