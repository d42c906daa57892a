#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/yaml/document.h"
#include "rules/suite.h"

namespace fireline {

/// Where in a suite a rule stands.
struct RulePlace {
  bool on_column = false;             ///< Under `columns:` or `each:`, rather than `table:`.
  std::optional<std::string> column;  ///< Under `columns:` alone.
};

/// Reads a bare word, or a map of one rule key and its options.
Result<Rule> ReadRule(const YamlDocument& document, const YamlNode& node, const RulePlace& outer);

/// What the readers of one kind of rule get: the rule's key and what follows it.
struct RuleSyntax {
  const YamlDocument& document;
  const YamlNode& key;
  const YamlNode& value;  ///< Null for a bare word.
  const RulePlace& place;
};

std::span<const std::string_view> RowRuleKeys();

// Each fills in the rule's body, and its columns where the rule names them.
Status ReadRowRule(const RuleSyntax& syntax, Rule& rule);
Status ReadMetricRule(const RuleSyntax& syntax, const Analyzer& analyzer, Rule& rule);
Status ReadFreshnessRule(const RuleSyntax& syntax, Rule& rule);
Status ReadSchemaRule(const RuleSyntax& syntax, Rule& rule);
Status ReadRatioRule(const RuleSyntax& syntax, Rule& rule);
Status ReadSchemaMatchRule(const RuleSyntax& syntax, Rule& rule);
Result<DatasetMatchTest> ReadDatasetMatch(const RuleSyntax& syntax, Rule& rule);
Result<RowSchemaTest> ReadRowSchema(const RuleSyntax& syntax);

/// In the order of `Condition::Relation`.
inline constexpr std::array<std::string_view, 6> kConditionKeys = {"min",   "max",   "equals",
                                                                   "above", "below", "not_equals"};

/// In the order of `RowRule::Nulls`.
inline constexpr std::array<std::string_view, 4> kNullsWords = {"skip", "fail", "pass", "match"};

// Values that several kinds of rule share.
Result<Sql> ReadSql(const YamlDocument& document, const YamlNode& node, std::string_view what);
Result<Type> ReadType(const YamlDocument& document, const YamlNode& node);
Result<Constant> ReadConstant(const YamlDocument& document, const YamlNode& node,
                              std::string_view what);
/// The conditions on a number among a map's entries.
Result<std::vector<Condition>> ReadNumberConditions(const YamlDocument& document,
                                                    const YamlNode& map);
/// The `source` or `table`, and the `read`, among a map's entries.
Result<Reference> ReadOtherSource(const YamlDocument& document, const YamlNode& map,
                                  std::string_view what);
/// A regular expression, or `{builtin: NAME}`.
Result<PatternTest> ReadPattern(const YamlDocument& document, const YamlNode& node);
Result<ReadOptions> ReadReadOptions(const YamlDocument& document, const YamlNode& node);

}  // namespace fireline
