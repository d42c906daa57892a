#include "formats/convert/expectations.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/text.h"
#include "formats/gx/expectation_reader.h"
#include "formats/gx/kwargs.h"
#include "formats/gx/strict_bounds.h"

namespace fireline::convert {
namespace {

using gx::Json;

/// A rule's options say the first two, and the rest change no verdict.
constexpr auto kUnspeltKwargs = std::to_array<std::string_view>(
    {"description", "severity", "meta", "notes", "result_format", "id", "batch_id",
     "catch_exceptions", "include_config", "rendered_content"});

Json ObjectOf(const std::string& text) { return gx::ParseJson(text).value_or(Json::object()); }

bool IsBlank(const Json& value) { return value.empty() || value == Json(""); }

std::string SpellJson(const Json& value) {
  if (value.is_string()) return YamlText(value.get<std::string>());
  if (value.is_array())
    return YamlList(std::ranges::to<std::vector>(std::views::transform(value, SpellJson)));
  if (!value.is_object()) return value.dump();
  YamlPairs pairs;
  for (const auto& [key, member] : value.items())
    pairs.emplace_back(YamlName(key), SpellJson(member));
  return YamlMap(pairs);
}

}  // namespace

bool AwaitsParameter(const Expectation& expectation) {
  return std::ranges::any_of(ObjectOf(expectation.kwargs),
                             [](const Json& value) { return value.contains("$PARAMETER"); });
}

bool ListsColumns(const Expectation& expectation) {
  return ObjectOf(expectation.kwargs).contains("column_list");
}

WrittenRule SpellExpectation(const Rule& rule, bool on_column, const Rewording& rewording) {
  const Expectation& expectation = *rule.expectation;
  WrittenRule written{AsciiLower(expectation.type)};
  if (!NamesExpectation(written.key)) written.key.insert(0, "expect_");
  Json kwargs = ObjectOf(expectation.kwargs);
  for (const std::string_view key : kUnspeltKwargs) kwargs.erase(key);
  if (on_column) kwargs.erase("column");
  // Our YAML holds expectations of 1.x.
  if (expectation.suite->is_legacy && gx::IsNeverStrictBefore1(written.key)) {
    kwargs.erase("strict_min");
    kwargs.erase("strict_max");
  }
  if (rule.where && IsBlank(gx::MemberOf(kwargs, "row_condition")))
    written.options.emplace_back("where", YamlName(rewording.sql(rule.where->text)));
  if (const auto* body = std::get_if<RowRule>(&rule.body)) {
    kwargs.erase("mostly");
    written.options.append_range(SpellRowOptions(*body));
  }
  written.value = SpellJson(kwargs);
  return written;
}

std::vector<std::string> Annotations(const Expectation& expectation) {
  Json entry = ObjectOf(expectation.kwargs);
  for (const auto& [key, json] : expectation.extras) entry[key] = ObjectOf(json);
  std::vector<std::string> present;
  for (const char* key : {"meta", "notes", "result_format"}) {
    if (!IsBlank(gx::MemberOf(entry, key))) present.emplace_back(key);
  }
  return present;
}

std::vector<std::string> KnownParameters(const Expectation& expectation) {
  const Json parameters = ObjectOf(expectation.suite->parameters);
  std::vector<std::string> names;
  for (const auto& [name, value] : parameters.items()) names.push_back(name);
  return names;
}

}  // namespace fireline::convert
