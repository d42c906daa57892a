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

/// `test` is given each key in turn, after the offsets of the brackets that it is in.
template <class Test>
bool AnyJsonKey(std::string_view text, Test test) {
  std::vector<std::size_t> brackets;
  std::string_view last_string;
  int line = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n') ++line;
    if (c == '{' || c == '[') brackets.push_back(at);
    if (brackets.empty()) continue;
    if (c == '}' || c == ']') brackets.pop_back();
    if (c == ':' && test(brackets, JsonKey{last_string, line})) return true;
    if (c != '"') continue;
    const std::size_t begin = ++at;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    last_string = text.substr(begin, at - begin);
  }
  return false;
}

}  // namespace

bool HasTopJsonKey(std::string_view text, std::span<const std::string_view> keys) {
  text = TrimBlanks(WithoutByteOrderMark(text));
  const auto is_wanted = [&](std::span<const std::size_t> brackets, JsonKey key) {
    return brackets.size() == 1 && std::ranges::contains(keys, key.name);
  };
  return text.starts_with('{') && AnyJsonKey(text, is_wanted);
}

std::vector<JsonKey> RepeatedJsonKeys(std::string_view text, std::size_t most) {
  std::vector<JsonKey> repeated;
  std::set<std::pair<std::size_t, std::string_view>> seen;
  AnyJsonKey(text, [&](std::span<const std::size_t> brackets, JsonKey key) {
    if (!seen.emplace(brackets.back(), key.name).second) repeated.push_back(key);
    return repeated.size() >= most;
  });
  return repeated;
}

}  // namespace fireline
