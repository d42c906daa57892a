#include "formats/dqdl/lowering.h"

#include <algorithm>
#include <utility>

#include "core/regex.h"
#include "core/text.h"
#include "expr/parser.h"

namespace fireline::dqdl {
namespace {

/// Sets of conditions, of which one must hold in full.
using Alternatives = std::vector<std::vector<Condition>>;

Result<Alternatives> AlternativesOf(const Lowering& from, const Comparison& comparison) {
  using Operator = Comparison::Operator;
  using Relation = Condition::Relation;
  FIRELINE_TRY(from.ExpectOperands(comparison, Operand::Kind::kNumber, "a number"));
  const auto bound = [&](Relation relation, std::size_t operand = 0) {
    return std::vector{Condition{relation, {comparison.operands[operand].text}}};
  };
  if (comparison.op == Operator::kAbove) return Alternatives{bound(Relation::kAbove)};
  if (comparison.op == Operator::kAtLeast) return Alternatives{bound(Relation::kAtLeast)};
  if (comparison.op == Operator::kBelow) return Alternatives{bound(Relation::kBelow)};
  if (comparison.op == Operator::kAtMost) return Alternatives{bound(Relation::kAtMost)};
  if (comparison.op == Operator::kBetween) {
    if (comparison.negated)
      return Alternatives{bound(Relation::kAtMost), bound(Relation::kAtLeast, 1)};
    return Alternatives{{bound(Relation::kAbove)[0], bound(Relation::kBelow, 1)[0]}};
  }
  Alternatives alternatives(comparison.negated ? 1 : 0);
  for (std::size_t i = 0; i < comparison.operands.size(); ++i) {
    if (comparison.negated) {
      alternatives[0].append_range(bound(Relation::kNotEquals, i));
    } else {
      alternatives.push_back(bound(Relation::kEquals, i));
    }
  }
  return alternatives;
}

/// The rule, with its value held against a comparison.
Result<Rule> Bounded(const Lowering& from, const Rule& rule, const Comparison& comparison) {
  std::vector<Rule> parts;
  for (const std::vector<Condition>& conditions : FIRELINE_TRY(AlternativesOf(from, comparison))) {
    std::visit(
        [&](auto& body) {
          if constexpr (requires { body.conditions; }) body.conditions = conditions;
          if constexpr (requires { body.share; }) body.share = conditions;
        },
        parts.emplace_back(rule).body);
  }
  return Joined(false, std::move(parts));
}

/// Gives the rules that one entry became its filter, and its text for their ids.
void Finish(Rule& rule, const std::optional<Sql>& where, const Entry& entry) {
  rule.definition = entry.text;
  if (auto* composite = std::get_if<CompositeRule>(&rule.body)) {
    for (Rule& part : composite->parts) Finish(part, where, entry);
  } else {
    rule.where = where;
  }
}

Result<Lowering> Begin(const Document& document, const Entry& entry, bool is_analyzer) {
  Lowering from{document, entry, *FindRuleType(entry.type), is_analyzer};
  const std::size_t fewest = from.type.fewest_parameters;
  const std::size_t most = from.type.most_parameters;
  if (entry.parameters.size() < fewest) {
    return document.ErrorAt(entry.offset, "{} needs {} in double quotes", entry.type,
                            Counted(static_cast<std::int64_t>(fewest), "parameter"));
  }
  if (entry.parameters.size() > most) {
    return document.ErrorAt(entry.parameters[most].offset, "{} takes {}, so {} is one too many",
                            entry.type, Counted(static_cast<std::int64_t>(most), "parameter"),
                            Quoted(entry.parameters[most].text));
  }
  if (entry.where && !from.type.takes_where)
    return document.ErrorAt(entry.where->offset, "{} takes no 'where'", entry.type);
  for (const Operand& parameter : entry.parameters)
    from.parameters.push_back(FIRELINE_TRY(from.Filled(parameter)));
  return from;
}

Status CheckClauses(const Lowering& from) {
  using enum RuleType::Takes;
  const auto& [document, entry, type, is_analyzer, parameters] = from;
  if (type.takes == kAnything) return {};
  if (type.takes == kNothing && entry.comparison)
    return document.ErrorAt(entry.comparison->offset, "{} takes no condition", entry.type);
  if (type.takes != kNothing && !entry.comparison)
    return document.ErrorAt(entry.offset, "{} needs a condition, such as '> 0'", entry.type);
  if (const Comparison* threshold = from.FindTag("threshold");
      threshold != nullptr && type.takes != kTest)
    return document.ErrorAt(threshold->offset, "{} takes no threshold", entry.type);
  return {};
}

Result<Rule> RuleFor(const Lowering& from) {
  FIRELINE_TRY(CheckClauses(from));
  const Entry& entry = from.entry;
  Rule rule = FIRELINE_TRY(from.type.lower(from));
  for (const Tag& tag : entry.tags) {
    if (tag.name != "threshold" && (tag.name != "format" || entry.type != "ColumnDataType"))
      return EvaluationError("Fireline does not know what 'with {}' means for {}", tag.name,
                             entry.type);
  }
  if (const Comparison* threshold = from.FindTag("threshold"))
    return Bounded(from, rule, *threshold);
  if (entry.comparison && from.type.takes != RuleType::Takes::kTest)
    return Bounded(from, rule, *entry.comparison);
  return rule;
}

Result<Rule> AnalyzerFor(const Lowering& from) {
  const Entry& entry = from.entry;
  if (entry.comparison || !entry.tags.empty())
    return from.document.ErrorAt(entry.offset,
                                 "an analyzer takes no condition; move it to 'Rules'");
  if (!from.type.analyzer.empty()) return from.type.lower(from);
  const auto metrics = [&](std::initializer_list<std::string_view> keys) {
    std::vector<Rule> parts;
    for (const std::string_view key : keys) parts.push_back(MetricOn(key, from.parameters));
    return Joined(true, std::move(parts));
  };
  if (entry.type == "ColumnLength") return metrics({"min_length", "max_length"});
  if (entry.type == "ColumnValues") return metrics({"minimum", "maximum"});
  if (entry.type == "AllStatistics")
    return metrics({"completeness", "uniqueness", "count_distinct"});
  return EvaluationError("Fireline cannot run {} as an analyzer", entry.type);
}

Result<Rule> Lower(const Document& document, const Entry& entry, bool is_analyzer) {
  const Lowering from = FIRELINE_TRY(Begin(document, entry, is_analyzer));
  Result<Rule> rule = is_analyzer ? AnalyzerFor(from) : RuleFor(from);
  if (!rule && rule.error().kind == ErrorKind::kEvaluation)
    rule = Rule{.key = "unsupported", .body = UnsupportedRule{rule.error().message}};
  if (!rule) return rule;
  std::optional<Sql> where;
  if (entry.where) where = FIRELINE_TRY(from.SqlOf(entry.where->text));
  Finish(*rule, where, entry);
  rule->name = entry.text;
  return rule;
}

}  // namespace

Result<std::string> Lowering::Filled(const Operand& operand) const {
  return document.At(operand.offset, FillParameters(operand.text, document.parameters));
}

Result<Sql> Lowering::SqlOf(std::string text) const {
  Result<ExprPtr> tree = ParseExpression(text, document.parameters);
  if (!tree && tree.error().kind == ErrorKind::kUsage)
    return document.ErrorAt(entry.offset, "{}", tree.error().message);
  return Sql{std::move(text), std::move(tree)};
}

Result<std::string> Lowering::RegexOf(const Operand& pattern) const {
  const std::string& text = pattern.spelling;
  // A parameter inside a pattern is text to find; one that is the whole pattern is the pattern.
  if (IsLoneParameter(text)) return Filled(pattern);
  return document.At(pattern.offset, FillParameters(text, document.parameters, QuoteRegex));
}

const Comparison* Lowering::FindTag(std::string_view name) const {
  const auto tag = std::ranges::find(entry.tags, name, &Tag::name);
  return tag == entry.tags.end() ? nullptr : &tag->comparison;
}

Status Lowering::ExpectOperands(const Comparison& comparison, Operand::Kind kind,
                                std::string_view what) const {
  for (const Operand& operand : comparison.operands) {
    if (operand.kind == Operand::Kind::kDynamic) {
      return EvaluationError(
          "Fireline cannot run a dynamic rule, such as one with last(); an 'anomaly' condition in "
          "a YAML suite judges a metric by its history");
    }
    if (operand.kind != kind)
      return document.ErrorAt(operand.offset, "{} needs {} here", entry.type, what);
  }
  return {};
}

Rule Joined(bool needs_all, std::vector<Rule> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  return {.key = needs_all ? "all_of" : "any_of",
          .body = CompositeRule{needs_all, std::move(parts)}};
}

Result<Rule> LowerRule(const Document& document, const Entry& entry) {
  if (entry.parts.empty()) return Lower(document, entry, false);
  std::vector<Rule> parts;
  parts.reserve(entry.parts.size());
  for (const Entry& part : entry.parts) parts.push_back(FIRELINE_TRY(LowerRule(document, part)));
  Rule rule = Joined(entry.needs_all, std::move(parts));
  rule.name = rule.definition = entry.text;
  return rule;
}

Result<Rule> LowerAnalyzer(const Document& document, const Entry& entry) {
  return Lower(document, entry, true);
}

}  // namespace fireline::dqdl
