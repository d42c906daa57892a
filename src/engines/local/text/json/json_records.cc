#include "engines/local/text/json/json_records.h"

#include <algorithm>
#include <cstdint>

#include "engines/local/text/input/lines.h"

namespace fireline::text {

JsonFraming FindJsonFraming(std::string_view start_of_file) {
  std::string_view text = TrimJsonSpace(start_of_file);
  if (text.starts_with('[')) {
    const std::string_view inside = TrimJsonSpace(text.substr(1));
    if (inside.starts_with('{') || inside == "]") return JsonFraming::kArray;
  }
  const std::string_view first_line = TrimJsonSpace(TakeLine(text));
  const bool is_left_open = first_line.starts_with('{') && !first_line.ends_with('}');
  // A line that was merely cut short is followed by another object, and not by a key.
  const bool goes_on = TrimJsonSpace(text).starts_with('"');
  return is_left_open && goes_on ? JsonFraming::kObjects : JsonFraming::kLines;
}

std::string_view TakeJsonValue(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,[]"), text.size()));
  std::size_t size = 0;
  std::int64_t depth = 0;
  bool in_string = false;
  while (size < text.size()) {
    const char c = text[size];
    if (depth == 0 && (IsLineEnd(c) || (!in_string && (c == ',' || c == ']')))) break;
    ++size;
    if (in_string) {
      if (c == '\\' && size < text.size()) ++size;
      in_string = c != '"' && !IsLineEnd(c);
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{') {
      ++depth;
    } else if (c == '}' && --depth <= 0) {
      break;
    }
  }
  const std::string_view value = text.substr(0, size);
  text.remove_prefix(size);
  return value;
}

std::size_t WholeJsonValuesSize(std::string_view text) {
  std::size_t size = 0;
  // A value that reaches the end of the text may go on after it.
  for (std::string_view rest = text; TakeJsonValue(rest), !rest.empty();) {
    size = text.size() - rest.size();
  }
  return size;
}

}  // namespace fireline::text
