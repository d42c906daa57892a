#include "core/json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

constexpr int kDeepestNesting = 64;
constexpr double kInfinite = std::numeric_limits<double>::infinity();
constexpr auto kNonFinite = std::to_array<std::pair<std::string_view, double>>(
    {{"NaN", std::numeric_limits<double>::quiet_NaN()},
     {"Infinity", kInfinite},
     {"-Infinity", -kInfinite}});

/// Calls `visit` with the offset of each byte that is outside a string.
template <class Visit>
void ForEachBareByte(std::string_view text, Visit visit) {
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted) {
      visit(i);
    } else if (text[i] == '\\') {
      ++i;
    }
  }
}

int DepthChange(char c) {
  if (c == '[' || c == '{') return 1;
  return c == ']' || c == '}' ? -1 : 0;
}

std::string QuoteNonFinite(std::string_view text) {
  std::string strict;
  std::size_t copied = 0;
  ForEachBareByte(text, [&](std::size_t i) {
    if (i < copied || (text[i] != 'N' && text[i] != 'I' && text[i] != '-')) return;
    for (const auto& [word, value] : kNonFinite) {
      if (!text.substr(i).starts_with(word)) continue;
      strict += fmt::format("{}\"{}\"", text.substr(copied, i - copied), word);
      copied = i + word.size();
    }
  });
  return strict.append(text.substr(copied));
}

}  // namespace

Result<std::string> AsStrictJson(std::string_view text) {
  int depth = 0;
  std::optional<std::size_t> too_deep;
  ForEachBareByte(text, [&](std::size_t i) {
    depth += DepthChange(text[i]);
    if (depth > kDeepestNesting && !too_deep) too_deep = i;
  });
  if (!too_deep) return QuoteNonFinite(text);
  return SourceError("line {} is nested more than {} deep", LineAt(text, *too_deep),
                     kDeepestNesting);
}

Status CheckJson(std::string_view text) {
  const std::string strict = FIRELINE_TRY(AsStrictJson(text));
  if (Json::accept(strict)) return {};
  try {
    std::ignore = Json::parse(strict);
  } catch (const Json::parse_error& error) {
    if (error.byte > strict.size()) return SourceError("its JSON is cut short");
    return SourceError("line {} is not JSON", LineAt(strict, error.byte - 1));
  } catch (const Json::out_of_range&) {
    return SourceError("it has a number beyond a double's range");
  }
  return {};
}

Json ParseJson(std::string_view text) { return Json::parse(QuoteNonFinite(text), nullptr, false); }

std::vector<std::string_view> ItemTexts(std::string_view container) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  ForEachBareByte(container, [&](std::size_t i) {
    const int change = DepthChange(container[i]);
    depth += change;
    if (depth == 1 && change > 0) start = i + 1;
    if ((depth == 1 && container[i] == ',') || (depth == 0 && change < 0)) {
      const std::string_view item = TrimBlanks(container.substr(start, i - start));
      if (!item.empty()) items.push_back(item);
      start = i + 1;
    }
  });
  return items;
}

std::optional<std::string_view> MemberText(std::string_view object, std::string_view key) {
  if (!object.starts_with('{')) return std::nullopt;
  const std::string quoted = fmt::format("\"{}\"", key);
  for (const std::string_view member : ItemTexts(object)) {
    if (member.starts_with(quoted))
      return TrimBlanks(member.substr(member.find(':', quoted.size()) + 1));
  }
  return std::nullopt;
}

std::optional<double> NumberIn(const Json& json) {
  if (json.is_number()) return json.get<double>();
  for (const auto& [word, value] : kNonFinite) {
    if (json.is_string() && json.get_ref<const std::string&>() == word) return value;
  }
  return std::nullopt;
}

const Json& MemberOf(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::optional<std::string> TextIn(const Json& object, std::string_view key) {
  const Json& member = MemberOf(object, key);
  return member.is_string() ? std::optional(member.get<std::string>()) : std::nullopt;
}

}  // namespace fireline
