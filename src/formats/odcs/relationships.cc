#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "core/text.h"
#include "formats/odcs/element.h"

namespace fireline::odcs {
namespace {

/// One side of a foreign key.
struct KeySide {
  std::string table;
  std::vector<Path> columns;
};

const YamlNode* ItemWith(const YamlNode* list, std::string_view key, std::string_view text) {
  if (list == nullptr) return nullptr;
  const auto found = std::ranges::find_if(
      list->items, [&](const YamlNode& item) { return TextAt(item, key) == text; });
  return found == list->items.end() ? nullptr : &*found;
}

/// The stored names along `schema/ID/properties/ID` or `NAME.NAME`. A name that the contract does
/// not describe stands for itself, which an id cannot.
Result<std::vector<std::string>> NamesAlong(const YamlDocument& document, const YamlNode& node) {
  const std::string written = FIRELINE_TRY(document.RawText(node, "a reference"));
  std::string_view text = written;
  if (text.starts_with('#')) text.remove_prefix(1);
  if (text.starts_with('/')) text.remove_prefix(1);
  if (text.contains('#'))
    return EvaluationError("Fireline does not follow {} into another contract", Quoted(written));
  const bool by_id = text.starts_with("schema/");
  const auto steps =
      std::ranges::to<std::vector<std::string>>(std::views::split(text, by_id ? '/' : '.'));
  std::vector<std::string> names;
  const YamlNode* list = Given(document.root(), "schema");
  for (std::size_t i = by_id ? 1 : 0; i < steps.size(); i += by_id ? 2 : 1) {
    const YamlNode* found = by_id ? ItemWith(list, "id", steps[i]) : nullptr;
    if (found == nullptr) found = ItemWith(list, "name", steps[i]);
    if (found == nullptr && by_id)
      return EvaluationError("nothing in the contract has the id {}", Quoted(steps[i]));
    names.push_back(found != nullptr ? StoredName(*found) : steps[i]);
    list = found != nullptr ? Given(*found, "properties") : nullptr;
  }
  if (names.size() >= 2) return names;
  return document.ErrorAt(node, "{} must name an object and a property, as in customers.id",
                          Quoted(written));
}

Result<KeySide> ReadSide(const YamlDocument& document, const YamlNode& relationship,
                         std::string_view key) {
  const YamlNode* side = Given(relationship, key);
  if (side == nullptr || side->OneOrMany().empty())
    return document.ErrorAt(relationship, "this relationship needs '{}'", key);
  KeySide read;
  for (const YamlNode& reference : side->OneOrMany()) {
    const std::vector<std::string> names = FIRELINE_TRY(NamesAlong(document, reference));
    if (!read.columns.empty() && read.table != names.front())
      return document.ErrorAt(reference, "the properties of '{}' must be of one object", key);
    read.table = names.front();
    read.columns.push_back({{names.begin() + 1, names.end()}});
  }
  return read;
}

/// Nothing if it starts from another object.
Result<std::optional<Rule>> ForeignKey(const Element& element, const YamlNode& relationship) {
  const YamlDocument& document = element.document;
  KeySide from{StoredName(element.object), {element.path}};
  if (element.path.names.empty()) from = FIRELINE_TRY(ReadSide(document, relationship, "from"));
  if (from.table != StoredName(element.object)) return std::nullopt;
  if (const std::string type = TextAt(relationship, "type"); !type.empty() && type != "foreignKey")
    return EvaluationError("Fireline checks only foreignKey relationships, not {}", Quoted(type));
  const KeySide to = FIRELINE_TRY(ReadSide(document, relationship, "to"));
  if (from.columns.size() != to.columns.size())
    return document.ErrorAt(relationship, "'from' and 'to' must list as many properties");
  const auto keys = [](const KeySide& side) {
    return std::ranges::to<std::vector>(std::views::transform(side.columns, &Path::Key));
  };
  Rule rule{"references", keys(from),
            RowRule{ReferenceTest{{.table = to.table, .columns = keys(to)}}}};
  // As in SQL, a key that is partly null refers to nothing.
  if (from.columns.size() > 1) {
    rule.where = ExpressionOf(fmt::format(
        "{} IS NOT NULL",
        fmt::join(std::views::transform(from.columns, &Path::AsSql), " IS NOT NULL AND ")));
  }
  return rule;
}

}  // namespace

Result<std::vector<Rule>> RelationshipRules(const Element& element) {
  const YamlDocument& document = element.document;
  std::span<const YamlNode> owners(&element.node, 1);
  if (element.path.names.empty())
    owners = FIRELINE_TRY(MapsAt(document, document.root(), "schema"));
  std::vector<Rule> rules;
  for (const YamlNode& owner : owners) {
    for (const YamlNode& relationship : FIRELINE_TRY(MapsAt(document, owner, "relationships"))) {
      Result<std::optional<Rule>> key = ForeignKey(element, relationship);
      if (!key && key.error().kind == ErrorKind::kEvaluation) {
        if (&owner != &element.node) continue;
        key = Unsupported(fmt::format("the relationship on line {}", relationship.line),
                          key.error().message);
      }
      std::optional<Rule> rule = FIRELINE_TRY(std::move(key));
      if (!rule) continue;
      rule->definition = relationship.Canonical();
      rules.push_back(*std::move(rule));
    }
  }
  return rules;
}

}  // namespace fireline::odcs
