#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "formats/convert/spelling.h"
#include "formats/yaml/rule_reader.h"

namespace fireline::convert {
namespace {

std::string SpellColumnPairs(std::span<const DatasetMatchTest::Pair> pairs) {
  std::vector<std::string> names;
  YamlPairs renamed;
  for (const auto& [own, other] : pairs) {
    if (own == other) names.push_back(own);
    renamed.emplace_back(YamlText(own), YamlText(other));
  }
  return names.size() == pairs.size() ? SpellTexts(names) : YamlMap(renamed);
}

std::string SpellValidCell(const RowSchemaTest::Column& column) {
  YamlPairs pairs = {{"type", YamlText(column.type.ToString())}};
  const auto add_ends = [&](const std::optional<RangeTest>& range, const char* low,
                            const char* high) {
    if (range && range->low) pairs.emplace_back(low, SpellConstant(*range->low));
    if (range && range->high) pairs.emplace_back(high, SpellConstant(*range->high));
  };
  if (!column.nullable) pairs.emplace_back("nullable", "false");
  add_ends(column.range, "min", "max");
  add_ends(column.length, "min_length", "max_length");
  if (column.pattern) pairs.emplace_back("matches", SpellPattern(*column.pattern));
  if (!column.mask.empty()) pairs.emplace_back("mask", YamlText(column.mask));
  return pairs.size() == 1 ? pairs[0].second : YamlMap(pairs);
}

struct TestSpeller {
  using Spelt = std::optional<WrittenRule>;

  const Rule& rule;
  bool on_column;
  const Rewording& rewording;

  /// For the tests that only an expectation can ask for.
  Spelt operator()(const auto& /*test*/) const { return std::nullopt; }

  Spelt operator()(const NotNullTest& /*test*/) const { return WrittenRule{"not_null"}; }

  Spelt operator()(const UniqueTest& /*test*/) const {
    return WrittenRule{"unique", on_column ? "" : SpellTexts(rule.columns)};
  }

  Spelt operator()(const SetTest& test) const {
    const auto members = std::views::transform(test.members, SpellConstant);
    return WrittenRule{test.allowed ? "in" : "not_in",
                       YamlList(std::ranges::to<std::vector>(members))};
  }

  Spelt operator()(const RangeTest& test) const {
    if (test.of_length && !test.inside) return std::nullopt;
    const char* of_value = test.inside ? "between" : "not_between";
    const std::string key = test.of_length ? "length" : of_value;
    const std::array ends = {test.low.transform(SpellConstant).value_or("null"),
                             test.high.transform(SpellConstant).value_or("null")};
    if (!(test.low && test.excludes_low) && !(test.high && test.excludes_high) && !test.allows_nan)
      return WrittenRule{key, YamlList(ends)};
    YamlPairs pairs;
    if (test.low) pairs.emplace_back(test.excludes_low ? "above" : "min", ends[0]);
    if (test.high) pairs.emplace_back(test.excludes_high ? "below" : "max", ends[1]);
    if (test.allows_nan) pairs.emplace_back("allow_nan", "true");
    return WrittenRule{key, YamlMap(pairs)};
  }

  Spelt operator()(const PatternTest& test) const {
    return WrittenRule{"matches", SpellPattern(test)};
  }

  Spelt operator()(const CellTypeTest& test) const {
    if (test.kind == "json" && !test.pattern.empty())
      return WrittenRule{"json_schema", YamlText(test.pattern)};
    if (!test.pattern.empty())
      return WrittenRule{"type", YamlMap({{test.kind, YamlText(test.pattern)}})};
    return WrittenRule{"type", test.width ? YamlText(test.width->ToString()) : test.kind};
  }

  Spelt operator()(const CastTest& test) const {
    return WrittenRule{
        "type", YamlMap({{test.casts ? "cast" : "not_cast", YamlText(test.type.ToString())}})};
  }

  Spelt operator()(const PredicateTest& test) const {
    return WrittenRule{"satisfies", YamlName(rewording.sql(test.predicate.text))};
  }

  Spelt operator()(const ReferenceTest& test) const {
    const std::vector<std::string>& theirs = test.reference.columns;
    YamlPairs pairs = SpellOtherSource(test.reference, rewording);
    if (!on_column) pairs.emplace_back("columns", SpellTexts(rule.columns));
    if (!theirs.empty() && theirs != rule.columns)
      pairs.emplace_back(on_column ? "column" : "to",
                         on_column ? YamlText(theirs[0]) : SpellTexts(theirs));
    return WrittenRule{"references", YamlMap(pairs)};
  }

  Spelt operator()(const DatasetMatchTest& test) const {
    std::vector<DatasetMatchTest::Pair> keys;
    for (const auto& [own, other] : std::views::zip(rule.columns, test.reference.columns))
      keys.push_back({own, other});
    YamlPairs pairs = SpellOtherSource(test.reference, rewording);
    pairs.emplace_back("keys", SpellColumnPairs(keys));
    if (test.compared) pairs.emplace_back("columns", SpellColumnPairs(*test.compared));
    if (test.allow_extra) pairs.emplace_back("extra", "allow");
    return WrittenRule{"dataset_match", YamlMap(pairs)};
  }

  Spelt operator()(const OrderTest& test) const {
    YamlPairs pairs;
    if (test.strictly) pairs.emplace_back("strictly", "true");
    if (!test.order_by.empty()) pairs.emplace_back("order_by", SpellTexts(test.order_by));
    return WrittenRule{test.increasing ? "increasing" : "decreasing",
                       pairs.empty() ? "" : YamlMap(pairs)};
  }

  Spelt operator()(const RowSchemaTest& test) const {
    WrittenRule written{.key = "row_schema", .block = {"columns:"}};
    for (const RowSchemaTest::Column& column : test.columns)
      written.block.push_back(
          fmt::format("  {}: {}", YamlText(column.name), SpellValidCell(column)));
    return written;
  }
};

}  // namespace

YamlPairs SpellRowOptions(const RowRule& body) {
  YamlPairs options;
  if (!body.share.empty()) {
    options.emplace_back("mostly", YamlMap(SpellConditions(body.share)));
  } else if (body.mostly < 1) {
    options.emplace_back("mostly", fmt::to_string(body.mostly));
  }
  if (body.nulls != RowRule::Nulls::kSkip)
    options.emplace_back("nulls", kNullsWords.at(std::to_underlying(body.nulls)));
  return options;
}

Result<WrittenRule> SpellRowRule(const RowRule& body, const Rule& rule, bool on_column,
                                 const Rewording& rewording) {
  std::optional<WrittenRule> written =
      std::visit(TestSpeller{rule, on_column, rewording}, body.test);
  if (!written) return EvaluationError("Fireline's own format has no such rule");
  written->options = SpellRowOptions(body);
  return *std::move(written);
}

}  // namespace fireline::convert
