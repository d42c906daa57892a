#include "core/utf8.h"

#include <array>

#include <utf8proc.h>

namespace fireline {

char32_t TakeCodePoint(std::string_view& text) {
  utf8proc_int32_t code_point = 0;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? static_cast<char32_t>(code_point) : kReplacementCharacter;
}

std::u32string DecodeUtf8(std::string_view text) {
  std::u32string code_points;
  while (!text.empty()) code_points += TakeCodePoint(text);
  return code_points;
}

void AppendUtf8(char32_t code_point, std::string& out) {
  auto number = static_cast<utf8proc_int32_t>(code_point);
  if (!utf8proc_codepoint_valid(number)) number = kReplacementCharacter;
  std::array<utf8proc_uint8_t, 4> bytes{};
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(number, bytes.data()));
}

std::string EncodeUtf8(std::u32string_view code_points) {
  std::string text;
  for (const char32_t code_point : code_points) AppendUtf8(code_point, text);
  return text;
}

}  // namespace fireline
