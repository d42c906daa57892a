#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// A line ends with LF, CRLF or a lone CR, in any mixture.

namespace fireline::text {

constexpr bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

std::int64_t CountLineEnds(std::string_view text);

/// Removes the first line from `text`, and returns it without its end.
std::string_view TakeLine(std::string_view& text);

/// The size of the whole lines at the start of `text`. A final CR may be half of a CRLF, and so
/// ends no line.
std::size_t WholeLinesSize(std::string_view text);

}  // namespace fireline::text
