#include "formats/json_keys.h"

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include "core/text.h"
#include "core/utf8.h"

namespace fireline {
namespace {

/// `wanted` is given each key, after the offsets of the brackets that it is in.
template <class Wanted>
std::optional<JsonKey> FindJsonKey(std::string_view text, Wanted wanted) {
  std::vector<std::size_t> brackets;
  std::string_view last_string;
  int line = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n') ++line;
    if (c == '{' || c == '[') brackets.push_back(at);
    if (brackets.empty()) continue;
    if (c == '}' || c == ']') brackets.pop_back();
    if (c == ':' && wanted(brackets, last_string)) return JsonKey{last_string, line};
    if (c != '"') continue;
    const std::size_t begin = ++at;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    last_string = text.substr(begin, at - begin);
  }
  return std::nullopt;
}

}  // namespace

bool HasTopJsonKey(std::string_view text, std::span<const std::string_view> keys) {
  text = TrimBlanks(WithoutByteOrderMark(text));
  const auto is_wanted = [&](std::span<const std::size_t> brackets, std::string_view key) {
    return brackets.size() == 1 && std::ranges::contains(keys, key);
  };
  return text.starts_with('{') && FindJsonKey(text, is_wanted).has_value();
}

std::optional<JsonKey> RepeatedJsonKey(std::string_view text) {
  std::set<std::pair<std::size_t, std::string_view>> seen;
  return FindJsonKey(text, [&](std::span<const std::size_t> brackets, std::string_view key) {
    return !seen.emplace(brackets.back(), key).second;
  });
}

}  // namespace fireline
