#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace fireline {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsAsciiLetter(char32_t c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
/// A letter, a digit or `_`.
constexpr bool IsAsciiWordByte(char c) { return IsAsciiLetter(c) || IsDigit(c) || c == '_'; }

std::string AsciiLower(std::string_view text);
bool EqualsIgnoreCase(std::string_view left, std::string_view right);

/// Without the spaces and control characters at either end, as Spark trims before a cast.
std::string_view TrimBlanks(std::string_view text);

/// A setting's `true`, `yes` or `on`, or their opposites, in any case.
std::optional<bool> ParseFlag(std::string_view text);

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to);

/// How many bytes at the start of the text are valid UTF-8.
std::size_t ValidUtf8Prefix(std::string_view text);

/// The length of UTF-8 text in code points.
std::size_t CountCodePoints(std::string_view text);

/// The line that a byte is on, from 1.
int LineAt(std::string_view text, std::size_t offset);

/// `328,521`
std::string WithCommas(std::int64_t number);
/// `1 row`, `2,400 rows`
std::string Counted(std::int64_t number, std::string_view noun);

/// The text on one line with its control characters spelt out, and cut if it is too long.
std::string Printable(std::string_view text, std::size_t max_code_points = std::string::npos);

/// The text on one line, in single quotes, and cut if it is long: a cell or a name in a message.
std::string Quoted(std::string_view text);

/// `; did you mean 'x'?` for the known word nearest to a misspelt one, or nothing if none is near.
std::string DidYouMean(std::string_view word, std::span<const std::string_view> known);

}  // namespace fireline
