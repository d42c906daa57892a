#include "expr/escapes.h"

#include <cstdint>
#include <optional>

#include "core/from_chars.h"
#include "core/utf8.h"

namespace fireline {
namespace {

/// The number that the first `count` characters spell, if they are all digits of the base.
std::optional<std::uint32_t> LeadingDigits(std::string_view text, std::size_t count, int base) {
  if (text.size() < count) return std::nullopt;
  return NumberFromChars<std::uint32_t>(text.substr(0, count), base);
}

}  // namespace

std::size_t AppendEscape(std::string_view text, std::string& out) {
  if (const auto unit = text[0] == 'u' ? LeadingDigits(text.substr(1), 4, 16) : std::nullopt) {
    const bool is_pair = *unit >> 10 == 0x36 && text.substr(5).starts_with("\\u");
    const auto low = is_pair ? LeadingDigits(text.substr(7), 4, 16) : std::nullopt;
    if (low && *low >> 10 == 0x37) {
      AppendUtf8(0x10000 + ((*unit & 0x3FF) << 10) + (*low & 0x3FF), out);
      return 11;
    }
    AppendUtf8(*unit, out);
    return 5;
  }
  if (const auto wide = text[0] == 'U' ? LeadingDigits(text.substr(1), 8, 16) : std::nullopt) {
    AppendUtf8(*wide, out);
    return 9;
  }
  if (const auto octal = LeadingDigits(text, 3, 8); octal && *octal < 0x80) {
    out += static_cast<char>(*octal);
    return 3;
  }
  constexpr std::string_view kLetters = "0bnrtZ";
  constexpr std::string_view kMeanings("\0\b\n\r\t\x1A", kLetters.size());
  if (text[0] == '%' || text[0] == '_') out += '\\';  // Kept for LIKE.
  const std::size_t letter = kLetters.find(text[0]);
  out += letter == std::string_view::npos ? text[0] : kMeanings[letter];
  return 1;
}

}  // namespace fireline
