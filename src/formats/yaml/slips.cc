#include "formats/yaml/slips.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <vector>

#include "core/text.h"

namespace fireline {
namespace {

constexpr auto kKeysOfSql = std::to_array<std::string_view>(
    {"satisfies", "where", "predicate", "custom_sql", "sql", "query"});

constexpr auto kKeysOfBounds = std::to_array<std::string_view>(
    {"min", "max", "above", "below", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
     "minLength", "maxLength", "minItems", "maxItems"});

/// The parser does not say where a scalar ends, so these are the lines that would make up its text.
std::vector<std::string_view> LinesOf(std::string_view text, std::string_view source) {
  // A suite may be one very long line.
  source = source.substr(0, (4 * text.size()) + 200);
  std::vector<std::string_view> lines;
  std::size_t covered = 0;
  for (const auto line : std::views::split(source, '\n')) {
    covered += lines.emplace_back(TrimBlanks(std::string_view(line))).size() + 1;
    if (covered > text.size()) break;
  }
  return lines;
}

/// `Apt #4` or `^#\d+`, rather than `0.9 #for now`.
bool IsCutAtHash(std::string_view text, std::string_view source) {
  if (!source.starts_with(text)) return false;
  const std::string_view after = source.substr(text.size(), 3);
  return after.starts_with(" #") && std::string_view("0123456789\\[(").contains(after.back());
}

}  // namespace

std::optional<std::string_view> SlipIn(const YamlNode& scalar, std::string_view key,
                                       std::string_view source) {
  if (!scalar.quoted && IsCutAtHash(scalar.text, source))
    return "' #' starts a comment; if it is part of the value, put that in quotes";
  if (source.starts_with('|')) return std::nullopt;
  const std::vector<std::string_view> lines = LinesOf(scalar.text, source);
  if (lines.size() < 2) return std::nullopt;
  if (std::ranges::contains(kKeysOfSql, key)) {
    const auto has_comment = [](std::string_view line) { return line.contains("--"); };
    if (std::ranges::none_of(lines | std::views::take(lines.size() - 1), has_comment))
      return std::nullopt;
    return "YAML joins these lines, so a '--' comment takes in those below it; start them with '|'";
  }
  const auto is_item = [](std::string_view line) { return line.starts_with("- "); };
  if (source.starts_with('>') || std::ranges::none_of(lines | std::views::drop(1), is_item))
    return std::nullopt;
  return "this value takes in the list item below it; check the indentation and the quotes";
}

std::optional<std::string_view> SlipInBlank(const YamlEntry& entry, std::string_view maps_key) {
  if (maps_key == "columns" || !entry.value.IsNull() || !entry.value.text.empty())
    return std::nullopt;
  const std::string& key = entry.key.text;
  const bool is_bound = std::ranges::contains(kKeysOfBounds, key) || key.starts_with("mustBe") ||
                        key.starts_with("mustNotBe");
  if (!is_bound) return std::nullopt;
  return "this bound has no value, so it is not checked; write null if that is meant";
}

}  // namespace fireline
