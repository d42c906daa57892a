#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "formats/yaml/anomaly_reader.h"
#include "formats/yaml/rule_reader.h"

namespace fireline {
namespace {

using Parameter = Analyzer::Parameter;

/// Deequ's names for the two columns of a pair, first and second in turn.
constexpr std::array<std::string_view, 4> kPairKeys = {"first_column", "second_column", "numerator",
                                                       "denominator"};
/// Deequ nests some parameters in these; their keys count as the rule's own.
constexpr std::array<std::string_view, 5> kWrapperKeys = {
    "options", "kll_parameters", "aggregate_function", "sum_aggregate", "count_aggregate"};

class MetricRuleReader {
 public:
  MetricRuleReader(const RuleSyntax& syntax, const Analyzer& analyzer, Rule& rule)
      : syntax_(syntax),
        document_(syntax.document),
        analyzer_(analyzer),
        rule_(rule),
        body_{&analyzer} {}

  Result<MetricRule> Read() {
    if (syntax_.value.IsMap()) {
      FIRELINE_TRY(ReadEntries(syntax_.value));
    } else if (!syntax_.value.IsNull()) {
      FIRELINE_TRY(ReadShorthand(syntax_.value));
    }
    for (const Parameter& parameter : analyzer_.parameters) {
      const bool given = parameter.kind == Parameter::Kind::kPredicate
                             ? body_.arguments.predicate.has_value()
                             : body_.arguments.Has(parameter.name);
      if (parameter.required && !given)
        return document_.ErrorAt(syntax_.key, "{} needs '{}'", rule_.key, parameter.name);
    }
    FIRELINE_TRY(CheckColumns());
    return body_;
  }

 private:
  /// `approx_quantile: 0.5` gives the required parameter, and `mean: price` the column.
  Status ReadShorthand(const YamlNode& value) {
    if (!analyzer_.parameters.empty() && analyzer_.parameters[0].required) {
      return ReadParameter(analyzer_.parameters[0], value);
    }
    if (!syntax_.place.on_column && analyzer_.columns != Analyzer::Columns::kNone) {
      rule_.columns = FIRELINE_TRY(document_.Texts(value, "a column"));
      return {};
    }
    if (ParseFlag(value.text) == true) return {};
    return document_.ErrorAt(
        value, "{0} takes a condition, as in '{0}: {{min: 1}}' or '{0}: {{equals: 1}}'", rule_.key);
  }

  Status ReadEntries(const YamlNode& map) {
    for (const YamlEntry& entry : map.entries) FIRELINE_TRY(ReadEntry(entry.key, entry.value));
    return {};
  }

  Status ReadEntry(const YamlNode& key, const YamlNode& value) {
    const bool is_query = rule_.key == "custom_sql";
    const std::string name =
        is_query && (key.text == "query" || key.text == "expressions") ? "sql" : key.text;
    if (const auto* found = std::ranges::find(kConditionKeys, name);
        found != kConditionKeys.end()) {
      if (value.IsNull()) return document_.ErrorAt(key, "{} has no value", name);
      const auto relation = static_cast<Condition::Relation>(found - kConditionKeys.begin());
      if (relation == Condition::Relation::kNotEquals && value.IsList()) {
        for (const YamlNode& item : value.items) FIRELINE_TRY(ReadEntry(key, item));
        return {};
      }
      body_.conditions.push_back({relation, FIRELINE_TRY(ReadConstant(document_, value, name))});
      // Only these can have a value that is no number.
      if (analyzer_.accepts != Accepts::kOrdered && !is_query &&
          !body_.conditions.back().bound.For(TypeId::kDouble)) {
        return document_.ErrorAt(value, "{} must be a number, not {}", name,
                                 Quoted(body_.conditions.back().bound.text));
      }
      return {};
    }
    if (const auto found = std::ranges::find(analyzer_.parameters, name, &Parameter::name);
        found != analyzer_.parameters.end()) {
      return ReadParameter(*found, value);
    }
    if (name == "anomaly") {
      body_.anomaly = FIRELINE_TRY(ReadAnomaly(document_, value));
      return {};
    }
    if (name == "where" && !is_query) {
      rule_.where = FIRELINE_TRY(ReadSql(document_, value, name));
      return {};
    }
    if (std::ranges::contains(kWrapperKeys, name) && value.IsMap()) return ReadEntries(value);
    if (name == "column" || name == "columns" || std::ranges::contains(kPairKeys, name))
      return ReadColumns(key, value);
    return document_.UnknownKey(key, rule_.key, KnownKeys());
  }

  Status ReadColumns(const YamlNode& key, const YamlNode& value) {
    if (syntax_.place.on_column) {
      return document_.ErrorAt(
          key, "this rule stands under a column already; to name columns, put it under 'table'");
    }
    if (const auto* pair = std::ranges::find(kPairKeys, key.text); pair != kPairKeys.end()) {
      const auto place =
          (pair - kPairKeys.begin()) % 2 == 0 ? rule_.columns.begin() : rule_.columns.end();
      rule_.columns.insert(place, FIRELINE_TRY(document_.Text(value, key.text)));
    } else {
      rule_.columns.append_range(FIRELINE_TRY(document_.Texts(value, key.text)));
    }
    return {};
  }

  Status ReadParameter(const Parameter& parameter, const YamlNode& node) {
    if (parameter.kind == Parameter::Kind::kPredicate) {
      body_.arguments.predicate = FIRELINE_TRY(ReadSql(document_, node, parameter.name));
    } else {
      body_.arguments.values[std::string(parameter.name)] =
          FIRELINE_TRY(ParameterValue(parameter, node));
    }
    return {};
  }

  [[nodiscard]] Result<Value> ParameterValue(const Parameter& parameter,
                                             const YamlNode& node) const {
    using enum Parameter::Kind;
    const auto number = [&](const YamlNode& item) {
      return document_.Number(item, parameter.name, parameter.low, parameter.high);
    };
    switch (parameter.kind) {
      case kNumber:
      case kWholeNumber: {
        const double value = FIRELINE_TRY(number(node));
        if (parameter.kind == kNumber || value == std::floor(value)) return Value::Double(value);
        return document_.ErrorAt(node, "{} must be a whole number", parameter.name);
      }
      case kNumbers: {
        std::vector<Value> numbers;
        for (const YamlNode& item : node.OneOrMany())
          numbers.push_back(Value::Double(FIRELINE_TRY(number(item))));
        if (numbers.empty())
          return document_.ErrorAt(node, "{} needs a list of numbers", parameter.name);
        return Value::Nested(std::move(numbers), Type::Array(TypeId::kDouble));
      }
      case kFlag:
        return Value::Boolean(FIRELINE_TRY(document_.Flag(node, parameter.name)));
      case kWord:
        return Value::String(FIRELINE_TRY(document_.Word(node, parameter.name, parameter.words)));
      case kPattern:
        return Value::String(FIRELINE_TRY(ReadPattern(document_, node)).regex);
      case kQuery:
        // The engine puts parameters in as literals; here they need only exist.
        FIRELINE_TRY(document_.Text(node, parameter.name));
        return Value::String(node.text);
      default:
        return Value::String(FIRELINE_TRY(document_.Text(node, parameter.name)));
    }
  }

  [[nodiscard]] Status CheckColumns() const {
    using enum Analyzer::Columns;
    const std::size_t count = syntax_.place.on_column ? 1 : rule_.columns.size();
    const auto need = [&](bool met, std::string_view advice) -> Status {
      if (met) return {};
      return document_.ErrorAt(syntax_.key, "{} {}", rule_.key, advice);
    };
    switch (analyzer_.columns) {
      case kNone:
        return need(count == 0, "takes no column, and belongs under 'table'");
      case kTwo:
        return need(count == 2, "needs two columns: put it under 'table', with 'columns: [a, b]'");
      case kSome:
        return need(count > 0, "needs 'columns'");
      case kAny:
        return {};
      default:
        return need(count == 1, "needs one 'column'");
    }
  }

  [[nodiscard]] std::vector<std::string_view> KnownKeys() const {
    std::vector<std::string_view> keys(std::from_range, kConditionKeys);
    keys.emplace_back("anomaly");
    if (analyzer_.columns != Analyzer::Columns::kNone && !syntax_.place.on_column) {
      keys.insert(keys.end(), {"column", "columns"});
    }
    for (const Parameter& parameter : analyzer_.parameters) keys.push_back(parameter.name);
    return keys;
  }

  const RuleSyntax& syntax_;
  const YamlDocument& document_;
  const Analyzer& analyzer_;
  Rule& rule_;
  MetricRule body_;
};

}  // namespace

Status ReadMetricRule(const RuleSyntax& syntax, const Analyzer& analyzer, Rule& rule) {
  rule.body = FIRELINE_TRY(MetricRuleReader(syntax, analyzer, rule).Read());
  return {};
}

}  // namespace fireline
