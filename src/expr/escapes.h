#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fireline {

/// Resolves one escape of a Spark string. `text` starts just after the backslash, and is not empty.
/// Returns how many of its bytes the escape takes.
std::size_t AppendEscape(std::string_view text, std::string& out);

}  // namespace fireline
