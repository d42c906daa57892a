#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fireline {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

constexpr bool IsContinuationByte(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// Where the character after the one at `offset` starts.
constexpr std::size_t NextCharacter(std::string_view text, std::size_t offset) {
  ++offset;
  while (offset < text.size() && IsContinuationByte(text[offset])) ++offset;
  return offset;
}

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr std::string_view WithoutByteOrderMark(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

/// Removes the first character of a text that is not empty. A bad byte reads as U+FFFD.
char32_t TakeCodePoint(std::string_view& text);
std::u32string DecodeUtf8(std::string_view text);

/// A surrogate, or a number beyond Unicode, is written as U+FFFD.
void AppendUtf8(char32_t code_point, std::string& out);
std::string EncodeUtf8(std::u32string_view code_points);

}  // namespace fireline
