#include <algorithm>
#include <ranges>
#include <utility>

#include "core/calendar.h"
#include "core/text.h"
#include "formats/convert/spelling.h"
#include "formats/yaml/rule_reader.h"

namespace fireline::convert {

std::string SpellConstant(const Constant& constant) {
  const std::string& text = constant.text;
  if (constant.is_null_word) return text;
  // Quotes decide whether a column of text is compared with a bound as text, or as numbers or
  // times.
  if (constant.quoted && constant.For(TypeId::kDouble) && YamlText(text) == text)
    return '\'' + text + '\'';
  const bool is_time =
      ParseTimestamp(text) && IsDigit(text.front()) && IsAsciiWordByte(text.back());
  const auto is_safe = [&](char c) {
    return IsAsciiWordByte(c) || std::string_view(is_time ? ".+-: " : ".+-").contains(c);
  };
  const bool can_be_bare = std::ranges::all_of(text, is_safe) && !EqualsIgnoreCase(text, "null") &&
                           text.find_first_not_of(".-") != std::string::npos;
  return !constant.quoted && can_be_bare ? text : YamlText(text);
}

YamlPairs SpellConditions(std::span<const Condition> conditions) {
  YamlPairs pairs;
  std::vector<std::string> excluded;
  for (const auto& [relation, bound] : conditions) {
    if (relation == Condition::Relation::kNotEquals) {
      excluded.push_back(SpellConstant(bound));
    } else {
      pairs.emplace_back(kConditionKeys.at(std::to_underlying(relation)), SpellConstant(bound));
    }
  }
  if (!excluded.empty())
    pairs.emplace_back("not_equals", excluded.size() == 1 ? excluded[0] : YamlList(excluded));
  return pairs;
}

std::string SpellTexts(std::span<const std::string> texts) {
  return YamlList(std::ranges::to<std::vector>(std::views::transform(texts, YamlText)));
}

std::string SpellPattern(const PatternTest& test) {
  return test.builtin.empty() ? YamlText(test.regex) : YamlMap({{"builtin", test.builtin}});
}

std::string SpellDuration(std::int64_t micros) {
  for (const auto& [unit, length] : {std::pair('d', kMicrosPerDay),
                                     {'h', kMicrosPerHour},
                                     {'m', kMicrosPerMinute},
                                     {'s', kMicrosPerSecond}}) {
    if (micros % length == 0) return fmt::format("{}{}", micros / length, unit);
  }
  return fmt::format("{}ms", static_cast<double>(micros) / 1000);
}

YamlPairs SpellOtherSource(const Reference& other, const Rewording& rewording) {
  YamlPairs pairs;
  if (other.source.empty()) {
    pairs.emplace_back("table", YamlText(other.table));
  } else {
    pairs.emplace_back("source", YamlText(rewording.path(other.source)));
  }
  if (const YamlPairs read = ReadPairs(other.read); !read.empty())
    pairs.emplace_back("read", YamlMap(read));
  return pairs;
}

}  // namespace fireline::convert
