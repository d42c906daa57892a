#include "formats/yaml/document.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/ranges.h>

#include "core/decimal.h"
#include "core/text.h"

namespace fireline {

const YamlNode* YamlNode::Find(std::string_view key) const {
  const auto found =
      std::ranges::find_if(entries, [&](const YamlEntry& entry) { return entry.key.text == key; });
  return found == entries.end() ? nullptr : &found->value;
}

std::span<const YamlNode> YamlNode::OneOrMany() const {
  if (IsNull() || IsList()) return items;
  return {this, 1};
}

std::string YamlNode::Canonical() const {
  if (kind == Kind::kScalar) return fmt::format("{}:{}", text.size(), text);
  std::vector<std::string> parts;
  parts.reserve(items.size() + entries.size());
  for (const YamlNode& item : items) parts.push_back(item.Canonical());
  for (const YamlEntry& entry : entries)
    parts.push_back(entry.key.Canonical() + entry.value.Canonical());
  if (IsMap()) std::ranges::sort(parts);
  return fmt::format("({})", fmt::join(parts, ","));
}

Result<std::string> YamlDocument::RawText(const YamlNode& node, std::string_view what) const {
  if (node.IsList() || node.IsMap()) {
    return ErrorAt(node, "{} must be a single value, not a {}", what,
                   node.IsMap() ? "map" : "list");
  }
  if (node.IsNull() && node.text.empty()) return ErrorAt(node, "{} has no value", what);
  if (!node.quoted &&
      (node.text.starts_with("“") || node.text.starts_with("‘") || node.text.starts_with("„"))) {
    return ErrorAt(node, "{} is in curly quotes, which YAML keeps as text; use straight quotes",
                   Printable(node.text, 80));
  }
  return node.text;
}

Result<std::string> YamlDocument::Text(const YamlNode& node, std::string_view what) const {
  return At(node, FillParameters(FIRELINE_TRY(RawText(node, what)), *parameters_));
}

Result<std::vector<std::string>> YamlDocument::Texts(const YamlNode& node,
                                                     std::string_view what) const {
  std::vector<std::string> texts;
  for (const YamlNode& item : node.OneOrMany()) texts.push_back(FIRELINE_TRY(Text(item, what)));
  return texts;
}

Result<double> YamlDocument::Number(const YamlNode& node, std::string_view what, double low,
                                    double high) const {
  const std::string text = FIRELINE_TRY(Text(node, what));
  const std::optional<Value> number = ParseNumber(text);
  if (number && low <= number->ToDouble() && number->ToDouble() <= high) return number->ToDouble();
  const std::string range = std::isfinite(low) ? fmt::format(" from {} to {}", low, high) : "";
  return ErrorAt(node, "{} must be a number{}, not {}", what, range, Quoted(text));
}

Result<bool> YamlDocument::Flag(const YamlNode& node, std::string_view what) const {
  const std::string text = FIRELINE_TRY(Text(node, what));
  if (const std::optional<bool> flag = ParseFlag(text)) return *flag;
  return ErrorAt(node, "{} must be true or false, not {}", what, Quoted(text));
}

Result<std::string> YamlDocument::Word(const YamlNode& node, std::string_view what,
                                       std::span<const std::string_view> words) const {
  const std::string text = FIRELINE_TRY(Text(node, what));
  for (const std::string_view word : words) {
    if (EqualsIgnoreCase(word, text)) return std::string(word);
  }
  return ErrorAt(node, "{} must be one of {}, not {}{}", what, fmt::join(words, ", "), Quoted(text),
                 DidYouMean(text, words));
}

Result<std::string> YamlDocument::Path(const YamlNode& node, std::string_view what) const {
  std::string path = FIRELINE_TRY(Text(node, what));
  if (path.empty()) return ErrorAt(node, "{} is empty", what);
  if (path.contains("://")) return path;
  return (std::filesystem::path(path_).parent_path() / path).string();
}

Status YamlDocument::ExpectKeys(const YamlNode& node, std::string_view what,
                                std::span<const std::string_view> keys) const {
  if (!node.IsMap())
    return ErrorAt(node, "{} must be a map; its keys are {}", what, fmt::join(keys, ", "));
  for (const YamlEntry& entry : node.entries) {
    if (!std::ranges::contains(keys, entry.key.text)) return UnknownKey(entry.key, what, keys);
  }
  return {};
}

std::unexpected<Error> YamlDocument::UnknownKey(const YamlNode& key, std::string_view what,
                                                std::span<const std::string_view> keys) const {
  std::string advice = DidYouMean(key.text, keys);
  if (advice.empty()) advice = fmt::format("; the keys are {}", fmt::join(keys, ", "));
  return ErrorAt(key, "unknown key {} in {}{}", Quoted(key.text), what, advice);
}

}  // namespace fireline
