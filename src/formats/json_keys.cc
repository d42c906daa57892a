#include "formats/json_keys.h"

#include <algorithm>
#include <cstddef>

#include "core/text.h"
#include "core/utf8.h"

namespace fireline {

bool HasTopJsonKey(std::string_view text, std::span<const std::string_view> keys) {
  text = TrimBlanks(WithoutByteOrderMark(text));
  if (!text.starts_with('{')) return false;
  int depth = 0;
  std::string_view last_string;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '{' || c == '[') ++depth;
    if (c == '}' || c == ']') --depth;
    if (c == ':' && depth == 1 && std::ranges::contains(keys, last_string)) return true;
    if (c != '"') continue;
    const std::size_t begin = ++at;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    last_string = text.substr(begin, at - begin);
  }
  return false;
}

}  // namespace fireline
