#include "formats/odcs/contract_reader.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <ranges>
#include <utility>

#include "core/text.h"
#include "core/utf8.h"
#include "formats/json_keys.h"
#include "formats/odcs/element.h"
#include "rules/judge.h"

namespace fireline {
namespace odcs {
namespace {

constexpr std::string_view kContractKeys =
    "apiVersion kind id name version status tenant tags domain dataProduct description servers "
    "schema support price team roles slaDefaultElement slaProperties authoritativeDefinitions "
    "customProperties contractCreatedTs";
constexpr std::string_view kObjectKeys =
    "id name physicalName physicalType logicalType description businessName quality tags "
    "authoritativeDefinitions customProperties dataGranularityDescription properties relationships";
/// Beside those of an object.
constexpr std::string_view kPropertyKeys =
    "logicalTypeOptions primaryKey primaryKeyPosition required unique partitioned "
    "partitionKeyPosition classification encryptedName transformSourceObjects transformLogic "
    "transformDescription examples criticalDataElement items";

Result<bool> IsSet(const Element& element, std::string_view key) {
  const YamlNode* flag = Given(element.node, key);
  return flag == nullptr ? false : element.document.Flag(*flag, key);
}

/// Turns one object into a schema rule, a primary key, and the rules of each element.
class ObjectReader {
 public:
  Result<std::vector<Rule>> Read(const Element& object) {
    FIRELINE_TRY(ReadElement(object));
    if (key_.size() == 1) {
      std::erase_if(rules_, [&](const Rule& rule) {
        return rule.key == "unique" && rule.definition.empty() &&
               rule.columns.front() == key_.begin()->second;
      });
    }
    if (!key_.empty()) {
      rules_.insert(rules_.begin(),
                    {"unique", {std::from_range, std::views::values(key_)}, RowRule{UniqueTest{}}});
    }
    if (!schema_.columns.empty()) rules_.insert(rules_.begin(), {"schema", {}, schema_});
    return std::move(rules_);
  }

 private:
  Status ReadElement(const Element& element) {
    const bool is_property = !element.path.names.empty();
    element.NoteUnknownKeys(
        element.node, is_property ? fmt::format("{} {}", kObjectKeys, kPropertyKeys) : kObjectKeys);
    if (is_property) FIRELINE_TRY(ReadProperty(element));
    rules_.append_range(FIRELINE_TRY(QualityRules(element)));
    rules_.append_range(FIRELINE_TRY(RelationshipRules(element)));
    for (const YamlNode& child :
         FIRELINE_TRY(MapsAt(element.document, element.node, "properties"))) {
      if (StoredName(child).empty())
        return element.document.ErrorAt(child, "a property needs a name");
      FIRELINE_TRY(ReadElement(Within(element, child, StoredName(child))));
    }
    if (const YamlNode* items = Given(element.node, "items"))
      FIRELINE_TRY(ReadItems(element, *items));
    return {};
  }

  Status ReadProperty(const Element& property) {
    const std::string key = property.path.Key();
    if (!std::ranges::contains(schema_.columns, key, &SchemaRule::Column::name))
      schema_.columns.push_back(FIRELINE_TRY(DeclaredColumn(property)));
    const bool is_key = FIRELINE_TRY(IsSet(property, "primaryKey"));
    if (is_key) key_.emplace(FIRELINE_TRY(KeyPosition(property)), key);
    if (FIRELINE_TRY(IsSet(property, "required")) || is_key) {
      rules_.push_back(property.Testing("not_null", NotNullTest{}));
      Path parent = property.path;
      parent.names.pop_back();
      if (!parent.names.empty() && !is_key)
        rules_.back().where = ExpressionOf(parent.AsSql() + " IS NOT NULL");
    }
    if (FIRELINE_TRY(IsSet(property, "unique")))
      rules_.push_back(property.Testing("unique", UniqueTest{}));
    rules_.append_range(FIRELINE_TRY(ValueRules(property)));
    return {};
  }

  /// No rule reaches into an array, so each that its items ask for is an error.
  Status ReadItems(const Element& array, const YamlNode& items) {
    const std::string key = array.path.Key();
    Element item = Within(array, items, "items");
    item.in_array = true;
    for (const Rule& rule : FIRELINE_TRY(ObjectReader().Read(item))) {
      if (rule.key == "type") continue;
      if (rule.key == "schema") {
        array.notes.push_back(
            fmt::format("the types inside the array {} are not checked", Quoted(key)));
        continue;
      }
      rules_.push_back(
          Unsupported(NameOf(rule),
                      fmt::format("Fireline cannot check the items of the array {}; a SQL rule can",
                                  Quoted(key))));
      rules_.back().severity = rule.severity;
    }
    return {};
  }

  static Element Within(const Element& parent, const YamlNode& node, std::string name) {
    return {parent.document, parent.object,  node, parent.path.Child(std::move(name)),
            parent.notes,    parent.in_array};
  }

  /// Those without a position come last, in the file's order.
  static Result<double> KeyPosition(const Element& property) {
    constexpr double kLast = std::numeric_limits<int>::max();
    const YamlNode* given = Given(property.node, "primaryKeyPosition");
    if (given == nullptr) return kLast;
    const double position =
        FIRELINE_TRY(property.document.Number(*given, "primaryKeyPosition", -1, kLast));
    return position < 0 ? kLast : position;
  }

  SchemaRule schema_;
  std::multimap<double, std::string> key_;
  std::vector<Rule> rules_;
};

/// In a text file, the string `1.10` is not `1.1`.
Result<std::vector<std::string>> StringColumns(const Element& object) {
  std::vector<std::string> columns;
  for (const YamlNode& node : FIRELINE_TRY(MapsAt(object.document, object.node, "properties"))) {
    const Element property{object.document, object.node, node, {{StoredName(node)}}, object.notes};
    if (FIRELINE_TRY(DeclaredColumn(property)).family == "text")
      columns.push_back(StoredName(node));
  }
  return columns;
}

Status CheckVersion(const YamlDocument& document) {
  const YamlNode& root = document.root();
  if (const YamlNode* kind = Given(root, "kind"); kind != nullptr && kind->text != "DataContract")
    return document.ErrorAt(*kind, "kind must be DataContract, not {}", Quoted(kind->text));
  const YamlNode* version = Given(root, "apiVersion");
  if (version == nullptr || version->text.starts_with("v3") || version->text.starts_with('3'))
    return {};
  return document.ErrorAt(*version,
                          "Fireline reads version 3 of the Open Data Contract Standard, not {}",
                          Quoted(version->text));
}

Result<Suite> ReadContract(const YamlDocument& document, const ObjectChoice& choice) {
  FIRELINE_TRY(CheckVersion(document));
  const YamlNode& root = document.root();
  const std::span<const YamlNode> objects = FIRELINE_TRY(MapsAt(document, root, "schema"));
  if (objects.empty())
    return document.ErrorAt(root, "the contract has no 'schema', so there is nothing to check");
  const YamlNode& object = *FIRELINE_TRY(ChooseObject(document, objects, choice));
  Suite suite{.name = TextAt(object, "name"), .notes = document.notes()};
  const Element element{document, object, object, {}, suite.notes};
  element.NoteUnknownKeys(root, kContractKeys);
  suite.entries.append_range(FIRELINE_TRY(ObjectReader().Read(element)));
  suite.read.text = FIRELINE_TRY(StringColumns(element));
  if (suite.entries.empty())
    return document.ErrorAt(object, "the object has no properties and no quality rule to run");
  if (Given(root, "slaProperties") != nullptr)
    suite.notes.emplace_back("the contract's slaProperties are not checked");
  return suite;
}

}  // namespace
}  // namespace odcs

bool IsDataContract(std::string_view bytes) {
  static constexpr std::array<std::string_view, 2> kKeys = {"apiVersion", "kind"};
  if (HasTopJsonKey(bytes, kKeys)) return true;
  std::string_view text = WithoutByteOrderMark(bytes);
  if (TrimBlanks(text).starts_with('{')) {
    text = TrimBlanks(text).substr(1);
    // JSON, and not YAML's flow style.
    if (TrimBlanks(text).starts_with('"')) return false;
  }
  std::size_t top_indent = std::string_view::npos;
  for (const auto each : std::views::split(text, '\n')) {
    const std::string_view line(each);
    const std::size_t indent = line.find_first_not_of(" \r");
    if (indent == std::string_view::npos || line[indent] == '#' || line.starts_with("---"))
      continue;
    top_indent = std::min(top_indent, indent);
    if (indent > top_indent || !line.contains(':')) continue;
    const std::string key = ReplaceAll(TrimBlanks(line.substr(0, line.find(':'))), "\"", "");
    if (std::ranges::contains(kKeys, key)) return true;
  }
  return false;
}

Result<Suite> ReadDataContract(const SuiteFile& file) {
  return odcs::ReadContract(
      FIRELINE_TRY(YamlDocument::Parse(file.path, file.bytes, file.parameters, file.expectations)),
      file.choice);
}

}  // namespace fireline
