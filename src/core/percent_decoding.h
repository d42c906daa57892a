#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace fireline {

/// A part of a URL as text. A `%` without two hexadecimal digits stands for itself, and so does
/// `+`.
inline std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    std::uint8_t byte = 0;
    const bool is_escape =
        text.size() >= 3 && text.front() == '%' &&
        std::from_chars(&text[1], text.data() + 3, byte, 16).ptr == text.data() + 3;
    decoded += is_escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

}  // namespace fireline
