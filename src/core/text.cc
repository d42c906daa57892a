#include "core/text.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/format.h>
#include <utf8proc.h>

#include "core/utf8.h"

namespace fireline {
namespace {

constexpr char LowerLetter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const bool same = LowerLetter(from[i - 1]) == LowerLetter(to[j - 1]);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string AsciiLower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), LowerLetter);
  return lower;
}

bool EqualsIgnoreCase(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, LowerLetter, LowerLetter);
}

std::string_view TrimBlanks(std::string_view text) {
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == 0x7F; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<bool> ParseFlag(std::string_view text) {
  const std::string word = AsciiLower(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::size_t ValidUtf8Prefix(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  utf8proc_ssize_t valid = 0;
  while (valid < std::ssize(text)) {
    utf8proc_int32_t code_point = 0;
    const auto size = utf8proc_iterate(bytes + valid, std::ssize(text) - valid, &code_point);
    if (size <= 0) break;
    valid += size;
  }
  return valid;
}

std::size_t CountCodePoints(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !IsContinuationByte(byte); });
}

int LineAt(std::string_view text, std::size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

std::string WithCommas(std::int64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string Counted(std::int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", WithCommas(number), noun, number == 1 ? "" : "s");
}

std::string Printable(std::string_view text, std::size_t max_code_points) {
  std::string shown;
  std::size_t code_points = 0;
  std::size_t valid_until = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (at >= valid_until) valid_until = at + ValidUtf8Prefix(text.substr(at, 256));
    const bool is_stray = at >= valid_until;
    if ((is_stray || !IsContinuationByte(c)) && ++code_points > max_code_points) return shown + "…";
    if (const std::size_t i = std::string_view("\n\r\t").find(c); i != std::string_view::npos) {
      shown += {'\\', "nrt"[i]};
    } else if (is_stray || static_cast<unsigned char>(c) < ' ' || c == 0x7F) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    } else {
      shown += c;
    }
  }
  return shown;
}

std::string Quoted(std::string_view text) { return '\'' + Printable(text, 80) + '\''; }

std::string DidYouMean(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t kLongestWord = 200;
  if (word.size() > kLongestWord) return "";
  std::size_t least = std::max<std::size_t>(1, word.size() * 2 / 5) + 1;
  std::string hint;
  for (const std::string_view candidate : known) {
    if (candidate.size() > kLongestWord) continue;
    if (const std::size_t distance = EditDistance(word, candidate); distance < least) {
      least = distance;
      hint = fmt::format("; did you mean {}?", Quoted(candidate));
    }
  }
  return hint;
}

}  // namespace fireline
