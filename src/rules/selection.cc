#include "rules/selection.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "expr/parser.h"
#include "rules/judge.h"

namespace fireline {
namespace {

struct TypeFamily {
  std::string_view name;
  TypeId first;
  TypeId last;
};

constexpr std::array<TypeFamily, 10> kTypeFamilies = {{
    {"numeric", TypeId::kTinyint, TypeId::kDouble},
    {"number", TypeId::kTinyint, TypeId::kDouble},
    {"integer", TypeId::kTinyint, TypeId::kBigint},
    {"floating", TypeId::kFloat, TypeId::kDouble},
    {"decimal", TypeId::kDecimal, TypeId::kDecimal},
    {"temporal", TypeId::kDate, TypeId::kTimestamp},
    {"text", TypeId::kString, TypeId::kString},
    {"array", TypeId::kArray, TypeId::kArray},
    {"map", TypeId::kMap, TypeId::kMap},
    {"struct", TypeId::kStruct, TypeId::kStruct},
}};

/// A column of exactly that name wins over the name's meaning as a glob.
std::vector<std::size_t> ColumnsMatching(const std::string& pattern, const Schema& schema) {
  if (const std::optional<std::size_t> exact = schema.Find(pattern)) return {*exact};
  std::vector<std::size_t> matches;
  for (std::size_t i = 0; i < schema.columns.size(); ++i) {
    if (fnmatch(pattern.c_str(), schema.columns[i].name.c_str(), FNM_CASEFOLD) == 0)
      matches.push_back(i);
  }
  return matches;
}

bool IsAboutTypes(const Rule* rule) {
  if (const auto* aggregate = std::get_if<AggregateRule>(&rule->body))
    return std::holds_alternative<DeclaredTypeTest>(aggregate->test);
  return std::holds_alternative<SchemaRule>(rule->body) ||
         std::holds_alternative<SchemaMatchRule>(rule->body);
}

void PutOnColumn(const std::string& column, Rule& rule) {
  rule.columns = {column};
  if (auto* row_rule = std::get_if<RowRule>(&rule.body)) {
    auto* test = std::get_if<ReferenceTest>(&row_rule->test);
    if (test != nullptr && test->reference.columns.empty()) test->reference.columns = {column};
  }
  if (auto* composite = std::get_if<CompositeRule>(&rule.body)) {
    for (Rule& part : composite->parts) PutOnColumn(column, part);
  }
}

void AddRules(const EachBlock& block, const std::string& column, const std::optional<Error>& error,
              std::vector<SelectedRule>& selected) {
  for (Rule rule : block.rules) {
    PutOnColumn(column, rule);
    if (!rule.name.empty()) rule.name += fmt::format(" ({})", column);
    selected.push_back({std::move(rule), error});
  }
}

void ExpandBlock(const EachBlock& block, const Schema& schema,
                 std::vector<SelectedRule>& selected) {
  std::vector<bool> taken(schema.columns.size());
  for (const std::string& pattern : block.except) {
    for (const std::size_t column : ColumnsMatching(pattern, schema)) taken[column] = true;
  }
  // A header alone shows no types.
  const bool has_no_types = std::ranges::all_of(
      schema.columns, [](const SchemaColumn& column) { return column.type.id() == TypeId::kNull; });
  const std::size_t before = selected.size();
  const std::vector<std::string> patterns =
      block.names.empty() ? std::vector<std::string>{"*"} : block.names;
  for (const std::string& pattern : patterns) {
    const std::vector<std::size_t> matches = ColumnsMatching(pattern, schema);
    if (matches.empty() && !pattern.contains('*') && !pattern.contains('?')) {
      AddRules(block, pattern, std::nullopt, selected);  // A path into a struct, or a slip.
    } else if (matches.empty()) {
      AddRules(block, pattern, EvaluationError("no column matches {}", Quoted(pattern)).error(),
               selected);
    }
    for (const std::size_t index : matches) {
      const SchemaColumn& column = schema.columns[index];
      // One stray word must not take a column of numbers out of the rules for numbers.
      const Type& cells =
          column.parsed && column.parsed->has_misfits ? column.parsed->type : column.type;
      const auto has_type = [&](const std::string& type) {
        return has_no_types || IsOfType(column.type, type) || IsOfType(cells, type);
      };
      if (taken[index] || (!block.types.empty() && std::ranges::none_of(block.types, has_type)))
        continue;
      taken[index] = true;
      AddRules(block, column.name, std::nullopt, selected);
    }
  }
  if (selected.size() > before) return;
  const std::string types = block.types.empty() ? "" : " of type " + DisplayList(block.types);
  const std::string except = block.except.empty() ? "" : " except " + DisplayList(block.except);
  AddRules(block, DisplayList(patterns),
           EvaluationError("no column matches {}{}{}", Quoted(DisplayList(patterns)), types, except)
               .error(),
           selected);
}

}  // namespace

std::vector<SelectedRule> SelectRules(const Suite& suite, const Schema& schema) {
  std::vector<SelectedRule> selected;
  for (const auto& entry : suite.entries) {
    if (const Rule* rule = std::get_if<Rule>(&entry)) {
      selected.push_back({*rule});
    } else {
      ExpandBlock(std::get<EachBlock>(entry), schema, selected);
    }
  }
  return selected;
}

bool IsOfType(const Type& type, std::string_view selector) {
  const auto* family = std::ranges::find(kTypeFamilies, AsciiLower(selector), &TypeFamily::name);
  if (family != kTypeFamilies.end()) return family->first <= type.id() && type.id() <= family->last;
  return ParseType(selector) == type;
}

bool IsTypeSelector(std::string_view name) {
  return std::ranges::contains(kTypeFamilies, AsciiLower(name), &TypeFamily::name) ||
         ParseType(name).has_value();
}

bool InspectsTypes(const Suite& suite) {
  return std::ranges::any_of(suite.entries, [](const auto& entry) {
    if (const Rule* rule = std::get_if<Rule>(&entry))
      return std::ranges::any_of(LeavesOf(*rule), IsAboutTypes);
    return !std::get<EachBlock>(entry).types.empty();
  });
}

}  // namespace fireline
