#pragma once

#include <cstddef>
#include <string_view>

namespace fireline::text {

/// How a JSON file holds its rows.
enum class JsonFraming {
  kLines,    ///< One on each line.
  kArray,    ///< As the objects of an array.
  kObjects,  ///< As objects that each take several lines.
};

JsonFraming FindJsonFraming(std::string_view start_of_file);

constexpr bool IsJsonSpace(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

constexpr std::string_view TrimJsonSpace(std::string_view text) {
  while (!text.empty() && IsJsonSpace(text.back())) text.remove_suffix(1);
  while (!text.empty() && IsJsonSpace(text.front())) text.remove_prefix(1);
  return text;
}

/// Removes from `text` the next row of a file that is not framed in lines, and what comes before
/// it. Returns the row, which runs to the end of the text if it is never closed, or nothing.
std::string_view TakeJsonValue(std::string_view& text);

/// The size of the whole rows at the start of such a file's text.
std::size_t WholeJsonValuesSize(std::string_view text);

}  // namespace fireline::text
