#include "cli/flag_values.h"

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "core/calendar.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::cli {

Result<std::pair<std::string, std::string>> SplitPair(const std::string& text,
                                                      std::string_view usage) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    return UsageError("{} was given {}", usage, Quoted(text));
  return std::pair(text.substr(0, equals), text.substr(equals + 1));
}

std::vector<std::string> SplitList(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    items.emplace_back();
    int depth = 0;
    for (const char c : list) {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
      if (c == ',' && depth == 0) {
        items.emplace_back();
      } else {
        items.back() += c;
      }
    }
  }
  return items;
}

std::string RefuseEmpty(const std::string& text) { return text.empty() ? "it is empty" : ""; }

CLI::Validator OneOf(const std::vector<std::string>& words) {
  return CLI::IsMember(words).description("").name(fmt::format("{}", fmt::join(words, ",")));
}

std::vector<std::string> ChoicesOf(CLI::Option& option) {
  try {
    const std::string words = option.get_validator(0)->get_name();
    return words.contains(',') ? SplitList({words}) : std::vector<std::string>();
  } catch (const CLI::OptionNotFound&) {
    return {};
  }
}

Result<std::map<std::string, std::string, std::less<>>> ParametersOfFlags(
    const std::vector<std::string>& flags) {
  std::map<std::string, std::string, std::less<>> parameters;
  for (const std::string& flag : flags) {
    const auto [name, value] = FIRELINE_TRY(SplitPair(flag, "--param takes K=V, and"));
    parameters[name] = value;
  }
  return parameters;
}

Result<std::map<std::string, std::string, std::less<>>> TagsOfFlags(
    const std::vector<std::string>& flags) {
  std::map<std::string, std::string, std::less<>> tags;
  for (const std::string& flag : flags) {
    const auto [name, value] = FIRELINE_TRY(SplitPair(flag, "--tag takes K=V, and"));
    if (tags.emplace(name, value).first->second != value)
      return UsageError("--tag gives {} two values", Quoted(name));
  }
  return tags;
}

Result<std::int64_t> TimeOfFlag(std::string_view flag, const std::string& text) {
  if (const std::optional<std::int64_t> time = ParseTimestamp(text)) return *time;
  // ISO 8601 lets an offset follow the minutes, which Spark does not.
  constexpr std::size_t kMinutesEnd = std::string_view("2031-06-10T14:00").size();
  if (text.size() > kMinutesEnd) {
    if (const auto time = ParseTimestamp(std::string(text).insert(kMinutesEnd, ":00")))
      return *time;
  }
  return UsageError("{} takes a time such as 2031-06-10T14:00:00+02:00, not {}", flag,
                    Quoted(text));
}

}  // namespace fireline::cli
