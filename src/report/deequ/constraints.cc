#include "report/deequ/constraints.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "core/floating.h"
#include "formats/deequ/analyzer.h"
#include "rules/trace.h"

namespace fireline {
namespace {

/// The rules whose value Deequ hands to an assertion as a long.
constexpr std::array<std::string_view, 6> kCountingRules = {
    "size", "column_count", "histogram", "histogram_binned", "zeros_count", "duplicate_row_count"};

std::string CatalystType(const Type& type) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"Null", "Boolean", "Byte", "Short", "Integer", "Long", "Decimal", "Float", "Double",
       "String", "Binary", "Date", "Timestamp", "DayTimeInterval", "YearMonthInterval", "Array",
       "Map", "Struct"});
  const std::string_view name = kNames.at(std::to_underlying(type.id()));
  if (type.id() == TypeId::kDecimal)
    return fmt::format("DecimalType({},{})", type.precision(), type.scale());
  if (!type.IsNested()) return fmt::format("{}Type", name);
  const bool is_struct = type.id() == TypeId::kStruct;
  std::vector<std::string> parts;
  for (const Field& child : type.children()) {
    const std::string inner = CatalystType(child.type);
    parts.push_back(is_struct ? fmt::format("StructField({},{},true)", child.name, inner) : inner);
  }
  return fmt::format("{}Type({}{})", name, fmt::join(parts, ","), is_struct ? "" : ",true");
}

std::optional<std::string> WrongTypeMessage(const std::string& column, const Type& type,
                                            Accepts accepts) {
  if (type.id() == TypeId::kNull) return std::nullopt;
  const auto expected = [&](std::string_view wanted) {
    return fmt::format("Expected type of column {} to be {}, but found {} instead!", column, wanted,
                       CatalystType(type));
  };
  if (accepts == Accepts::kText && type.id() != TypeId::kString) return expected("StringType");
  if ((accepts == Accepts::kNumbers || accepts == Accepts::kOrdered) && !type.IsNumeric()) {
    return expected(
        "one of (ByteType,ShortType,IntegerType,LongType,FloatType,DoubleType,DecimalType)");
  }
  if (accepts == Accepts::kFlat && type.IsNested()) {
    return fmt::format("Unsupported nested column type of column {}: {}!", column,
                       CatalystType(type));
  }
  return std::nullopt;
}

std::optional<std::string> WrongArgumentMessage(const Arguments& arguments) {
  for (const auto& [name, words] :
       {std::pair("quantile", "Quantile"), {"relative_error", "Relative error"}}) {
    if (const double value = arguments.Number(name); value < 0 || value > 1) {
      return fmt::format(
          "{} parameter must be in the closed interval [0, 1]. Currently, the value is: {}!", words,
          FormatDouble(value));
    }
  }
  return std::nullopt;
}

/// The first of Deequ's preconditions that a rule does not meet.
std::optional<std::string> PreconditionMessage(const RuleTrace& trace) {
  const auto* body = std::get_if<MetricRule>(&trace.rule.body);
  for (std::size_t i = 0; i < trace.column_types.size(); ++i) {
    const std::string& column = trace.rule.columns[i];
    const std::optional<Type>& type = trace.column_types[i];
    if (!type) return fmt::format("Input data does not include column {}!", column);
    if (body == nullptr) continue;
    if (auto message = WrongTypeMessage(column, *type, body->analyzer->accepts)) return message;
  }
  return body != nullptr ? WrongArgumentMessage(body->arguments) : std::nullopt;
}

std::string ErrorMessage(const RuleResult& result) {
  if (result.rule == "custom_sql") {
    for (const std::string_view unit : {"row", "column"}) {
      if (result.message.contains(fmt::format("the query must give one {}", unit)))
        return fmt::format("Custom SQL did not return exactly 1 {}", unit);
    }
  }
  return PreconditionMessage(*result.trace).value_or(result.message);
}

bool JudgesHistory(const Rule& rule) {
  const auto* body = std::get_if<MetricRule>(&rule.body);
  return body != nullptr && body->anomaly;
}

}  // namespace

std::string ConstraintDisplay(const RuleResult& result) {
  if (!result.trace) return fmt::format("Constraint({})", result.name);
  const Rule& rule = result.trace->rule;
  const std::optional<DeequAnalyzer> analyzer = AnalyzerOf(rule);
  if (!analyzer) return fmt::format("Constraint({})", result.name);
  const std::string& name = analyzer->name;
  const std::string display = analyzer->Display();
  if (JudgesHistory(rule)) return fmt::format("AnomalyConstraint({})", display);
  if (name == "PatternMatch") {
    if (!rule.name.empty()) return rule.name;
    return fmt::format("PatternMatchConstraint({}, {})", rule.columns[0],
                       analyzer->parameters.at("pattern").string());
  }
  if (name == "DataType") {
    return fmt::format("AnalysisBasedConstraint({},<function1>,Some(<function1>),{})", display,
                       rule.hint.empty() ? "None" : "Some(" + rule.hint + ')');
  }
  if (name == "ColumnExists") return fmt::format("ColumnExistsConstraint({})", rule.columns[0]);
  if (name == "KLLSketch") return fmt::format("kllSketchConstraint({})", display);
  // Deequ never closes this one's bracket.
  return fmt::format("{}{}Constraint({}{}", name, name.starts_with("Histogram") ? "Bin" : "",
                     display, name == "UniqueValueRatio" ? "" : ")");
}

std::string ConstraintMessage(const RuleResult& result) {
  if (!result.trace || result.status == Verdict::kSkipped) return result.message;
  if (result.status == Verdict::kError) return ErrorMessage(result);
  const std::optional<DeequAnalyzer> analyzer = AnalyzerOf(result.trace->rule);
  const std::string hint = result.hint.empty() ? "" : ' ' + result.hint;
  if (!analyzer || result.groups || result.trace->met_misfit || result.rule == "dataset_match")
    return result.message + hint;
  if (!result.value) {
    return fmt::format("Empty state for analyzer {}, all input values were NULL.",
                       analyzer->Display());
  }
  if (const auto* body = std::get_if<MetricRule>(&result.trace->rule.body);
      body != nullptr && body->anomaly && body->conditions.empty() && !result.expected) {
    return fmt::format(
        "Can't execute the assertion: {}!",
        result.message.contains("no earlier run")
            ? "requirement failed: There have to be previous results in the MetricsRepository!"
            : result.message);
  }
  const bool as_double =
      result.value->type().IsNumeric() &&
      (JudgesHistory(result.trace->rule) || !std::ranges::contains(kCountingRules, result.rule));
  return fmt::format("Value: {} does not meet the constraint requirement!{}",
                     as_double ? FormatDouble(result.value->ToDouble()) : result.value->ToString(),
                     hint);
}

}  // namespace fireline
