#include "formats/odcs/element.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "core/text.h"
#include "expr/parser.h"
#include "expr/quoting.h"

namespace fireline::odcs {

const YamlNode* Given(const YamlNode& map, std::string_view key) {
  const YamlNode* value = map.Find(key);
  return value == nullptr || value->IsNull() ? nullptr : value;
}

std::string TextAt(const YamlNode& map, std::string_view key) {
  const YamlNode* value = Given(map, key);
  return value == nullptr ? "" : value->text;
}

Result<std::span<const YamlNode>> MapsAt(const YamlDocument& document, const YamlNode& map,
                                         std::string_view key) {
  const YamlNode* list = Given(map, key);
  if (list == nullptr) return {};
  if (!list->IsList() || !std::ranges::all_of(list->items, &YamlNode::IsMap))
    return document.ErrorAt(*list, "{} must be a list of maps, each after a '-'", key);
  return list->OneOrMany();
}

std::string StoredName(const YamlNode& element) {
  std::string name = TextAt(element, "physicalName");
  return name.empty() ? TextAt(element, "name") : name;
}

const YamlNode* PropertyNamed(const YamlNode& parent, std::string_view name) {
  const YamlNode* properties = Given(parent, "properties");
  if (properties == nullptr) return nullptr;
  for (const std::string_view key : {"name", "physicalName"}) {
    for (const YamlNode& property : properties->items) {
      if (TextAt(property, key) == name) return &property;
    }
  }
  return nullptr;
}

Path Path::Child(std::string name) const {
  Path child = *this;
  child.names.push_back(std::move(name));
  return child;
}

std::string Path::Key() const {
  const auto is_plain = [](const std::string& name) {
    return std::ranges::all_of(name, IsAsciiWordByte);
  };
  if (names.size() > 1 && !std::ranges::all_of(names, is_plain)) return AsSql();
  return fmt::to_string(fmt::join(names, "."));
}

std::string Path::AsSql() const {
  return fmt::to_string(fmt::join(std::views::transform(names, InBackticks), "."));
}

Rule Element::Testing(std::string key, RowRule::Test test) const {
  return {std::move(key), {path.Key()}, RowRule{std::move(test)}};
}

Rule Element::Satisfying(std::string predicate) const {
  Rule rule = Testing("satisfies", PredicateTest{ExpressionOf(std::move(predicate))});
  rule.where = ExpressionOf(path.AsSql() + " IS NOT NULL");
  return rule;
}

void Element::NoteUnknownKeys(const YamlNode& map, std::string_view known) const {
  std::vector<std::string_view> keys;
  for (const auto key : std::views::split(known, ' ')) keys.emplace_back(key);
  for (const auto& [key, value] : map.entries) {
    if (std::ranges::contains(keys, key.text)) continue;
    notes.push_back(
        fmt::format("the key {} on line {} of the contract is unknown there, and is not checked{}",
                    Quoted(key.text), key.line, DidYouMean(key.text, keys)));
  }
}

Sql ExpressionOf(std::string text) {
  Result<ExprPtr> tree = ParseExpression(text);
  return {std::move(text), std::move(tree)};
}

Rule Unsupported(std::string name, std::string reason) {
  return {
      .key = "unsupported", .body = UnsupportedRule{std::move(reason)}, .name = std::move(name)};
}

Rule Composite(bool needs_all, std::vector<Rule> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  std::vector<std::string> columns = parts.front().columns;
  if (columns.size() > 1) columns.clear();
  return {needs_all ? "all_of" : "any_of", std::move(columns),
          CompositeRule{needs_all, std::move(parts)}};
}

}  // namespace fireline::odcs
