#include <algorithm>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "formats/convert/spelling.h"

namespace fireline::convert {
namespace {

std::string SpellArgument(const Value& value) {
  if (value.type().IsNested())
    return YamlList(
        std::ranges::to<std::vector>(std::views::transform(value.items(), SpellArgument)));
  return value.type().IsFloating() ? fmt::to_string(value.floating()) : YamlValue(value);
}

/// tsumugi spells these out, and they change nothing outside a Deequ suite.
bool IsIdle(std::string_view name, const Value& value) {
  return name == "filtered_row_outcome" || (name == "null_behaviour" && value.string() == "Ignore");
}

WrittenRule WithSettings(std::string_view key, const YamlPairs& settings) {
  return {std::string(key), YamlMap(settings)};
}

struct BodySpeller {
  using Spelt = Result<WrittenRule>;

  const Rule& rule;
  bool on_column;
  const Rewording& rewording;

  /// For the bodies that only an expectation can ask for.
  Spelt operator()(const auto& /*body*/) const {
    return EvaluationError("Fireline's own format has no such rule");
  }

  Spelt operator()(const RowRule& body) const {
    return SpellRowRule(body, rule, on_column, rewording);
  }

  Spelt operator()(const MetricRule& body) const {
    const Arguments& arguments = body.arguments;
    YamlPairs pairs;
    if (!on_column && !rule.columns.empty())
      pairs.emplace_back("columns", SpellTexts(rule.columns));
    if (arguments.predicate)
      pairs.emplace_back("predicate", YamlName(rewording.sql(arguments.predicate->text)));
    for (const auto& [name, value] : arguments.values) {
      if (name != "sql" && !IsIdle(name, value)) pairs.emplace_back(name, SpellArgument(value));
    }
    pairs.append_range(SpellConditions(body.conditions));
    if (body.anomaly) pairs.emplace_back("anomaly", SpellAnomaly(*body.anomaly));
    if (!arguments.Has("sql")) return WithSettings(body.analyzer->key, pairs);
    WrittenRule query{.key = std::string(body.analyzer->key),
                      .block = YamlEntryLines("sql", rewording.sql(arguments.Text("sql")))};
    for (const auto& [key, value] : pairs) query.block.push_back(fmt::format("{}: {}", key, value));
    return query;
  }

  Spelt operator()(const FreshnessRule& body) const {
    YamlPairs pairs;
    if (body.max_age) pairs.emplace_back("max", SpellDuration(*body.max_age));
    if (body.anomaly) pairs.emplace_back("anomaly", SpellAnomaly(*body.anomaly));
    return WithSettings("freshness", pairs);
  }

  Spelt operator()(const SchemaRule& body) const {
    WrittenRule written{.key = "schema", .block = {"columns:"}};
    for (const auto& [name, type, family] : body.columns) {
      const std::string untyped = family.empty() ? "null" : "any " + family;
      written.block.push_back(
          fmt::format("  {}: {}", YamlName(name), type ? YamlText(type->ToString()) : untyped));
    }
    const auto is_name_alone = [](const SchemaRule::Column& column) {
      return !column.type && column.family.empty();
    };
    if (std::ranges::all_of(body.columns, is_name_alone)) {
      written.block.resize(1);
      for (const SchemaRule::Column& column : body.columns)
        written.block.push_back("  - " + YamlText(column.name));
    }
    if (!body.allow_extra) written.block.emplace_back("extra: forbid");
    if (body.ordered) written.block.emplace_back("ordered: true");
    return written;
  }

  Spelt operator()(const RatioRule& body) const {
    const bool counts_rows = body.numerator.columns.empty();
    YamlPairs pairs = counts_rows ? SpellOtherSource(body.denominator.other.value_or({}), rewording)
                                  : YamlPairs{{"of", Aggregate(body.numerator)},
                                              {"to", Aggregate(body.denominator)}};
    pairs.append_range(SpellConditions(body.conditions));
    return WithSettings(counts_rows ? "row_count_match" : "aggregate_match", pairs);
  }

  Spelt operator()(const SchemaMatchRule& body) const {
    YamlPairs pairs = SpellOtherSource(body.other, rewording);
    pairs.append_range(SpellConditions(body.conditions));
    return WithSettings("schema_match", pairs);
  }

  Spelt operator()(const ColumnNamesRule& body) const {
    return WrittenRule{"column_names_match", SpellPattern(body.pattern)};
  }

  [[nodiscard]] std::string Aggregate(const RatioRule::Side& side) const {
    YamlPairs pairs = {{std::string(side.analyzer->key), YamlText(side.columns.at(0))}};
    if (side.other) pairs.append_range(SpellOtherSource(*side.other, rewording));
    return YamlMap(pairs);
  }
};

}  // namespace

Result<WrittenRule> SpellBody(const Rule& rule, bool on_column, const Rewording& rewording) {
  return std::visit(BodySpeller{rule, on_column, rewording}, rule.body);
}

}  // namespace fireline::convert
