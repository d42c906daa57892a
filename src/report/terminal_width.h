#pragma once

#include <cstddef>
#include <string_view>

namespace fireline {

bool IsVisibleAscii(std::string_view text);

/// How many columns of a terminal the text takes.
std::size_t TerminalWidth(std::string_view text);

}  // namespace fireline
