#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/calendar.h"
#include "fireline/report.h"
#include "formats/deequ/analyzer.h"
#include "report/deequ/constraints.h"
#include "report/json_writer.h"
#include "rules/judge.h"
#include "rules/trace.h"

namespace fireline {
namespace {

/// What tsumugi gives as the value of a metric that has none.
constexpr double kNoMetricValue = -999;

/// Every metric of Deequ's is a double. A time is its seconds since 1970, as in Spark's cast.
std::optional<Value> AsDeequValue(const std::optional<Value>& value) {
  if (!value) return std::nullopt;
  const Type& type = value->type();
  if (type.IsNumeric()) return Value::Double(value->ToDouble());
  if (!type.IsTemporal()) return std::nullopt;
  const auto unit = static_cast<double>(type.id() == TypeId::kDate ? kMicrosPerDay : 1);
  return Value::Double(static_cast<double>(value->integer()) * unit / kMicrosPerSecond);
}

/// Without what we add to keep a rule's metrics apart: a bucket's number, or an exact quantile.
std::string DeequName(const std::string& name) {
  if (name.starts_with("ExactQuantile-")) return "ExactQuantile";
  return name.starts_with("KLL.") ? name.substr(0, name.find('.', 4)) : name;
}

std::vector<std::string> SuccessMetrics(const Report& report) {
  std::vector<std::string> rows;
  std::set<std::string> seen;
  for (const RuleResult* result : LeavesOf(report.results)) {
    const std::string analyzer =
        AnalyzerOf(result->trace->rule).transform(&DeequAnalyzer::Display).value_or("");
    const bool is_row_rule = std::holds_alternative<RowRule>(result->trace->rule.body);
    for (const Metric& metric : result->trace->metrics) {
      const std::optional<Value> value = AsDeequValue(metric.value);
      std::string suffix = metric.where.empty() ? "" : " (where: " + metric.where + ')';
      if (metric.group) suffix += " (group: " + JsonValue(*metric.group) + ')';
      const std::string identity =
          fmt::format("{}\n{}\n{}{}\n{}", analyzer, metric.instance, metric.name, suffix,
                      is_row_rule ? metric.variant : "");
      if (!value || !seen.insert(identity).second) continue;
      rows.push_back(JsonObject()
                         .Text("entity", metric.entity)
                         .Text("instance", metric.instance)
                         .Text("name", DeequName(metric.name) + suffix)
                         .ValueIfAny("value", value)
                         .ToString());
    }
  }
  return rows;
}

/// A rule with no condition is what Deequ calls a required analyzer. It has no word for a skipped
/// one, which must not pass for a success.
bool IsConstraint(const RuleResult& result) {
  if (result.status == Verdict::kSkipped) return false;
  if (!result.trace || result.trace->is_asserted) return true;
  return std::ranges::any_of(LeavesOf(result.trace->rule), [](const Rule* rule) {
    const auto* body = std::get_if<MetricRule>(&rule->body);
    return body == nullptr || !body->conditions.empty() || body->anomaly;
  });
}

bool IsFailure(const RuleResult& result) {
  return result.status == Verdict::kFail || result.status == Verdict::kError;
}

std::string_view LevelOf(Severity severity) {
  return severity == Severity::kError ? "Error" : "Warning";
}

/// The rules that their suite puts in no check make one for each severity.
using CheckKey = std::pair<std::optional<std::size_t>, Severity>;

std::optional<CheckMembership> MembershipOf(const RuleResult& result) {
  return result.trace ? result.trace->rule.check : std::nullopt;
}

CheckKey CheckOf(const RuleResult& result) {
  return {MembershipOf(result).transform([](const auto& check) { return check.number; }),
          result.severity};
}

Metric JudgedMetric(const RuleResult& result) {
  if (!result.trace) return {};
  const std::vector<Metric> metrics = FailedMetrics(result.trace->rule, "");
  return metrics.empty() ? Metric{} : metrics.front();
}

}  // namespace

std::string RenderDeequ(const Report& report) {
  std::set<CheckKey> failed;
  std::vector<std::string> notes;
  for (const std::string& note : report.notes) notes.push_back(JsonString(note));
  for (const RuleResult& result : report.results) {
    if (result.status == Verdict::kPass) continue;
    if (IsConstraint(result)) {
      failed.insert(CheckOf(result));
    } else {
      notes.push_back(JsonString(result.name + ": " + ConstraintMessage(result)));
    }
  }

  std::vector<std::string> checks;
  std::vector<std::string> details;
  for (const RuleResult& result : report.results) {
    if (!IsConstraint(result)) continue;
    const std::string check =
        MembershipOf(result).value_or({.description = report.suite}).description;
    const std::string_view level = LevelOf(result.severity);
    const std::string constraint = ConstraintDisplay(result);
    const std::string_view status = IsFailure(result) ? "Failure" : "Success";
    const std::string message = IsFailure(result) ? ConstraintMessage(result) : "";
    checks.push_back(JsonObject()
                         .Text("check", check)
                         .Text("check_level", level)
                         .Text("check_status", failed.contains(CheckOf(result)) ? level : "Success")
                         .Text("constraint", constraint)
                         .Text("constraint_status", status)
                         .Text("constraint_message", message)
                         .ToString());
    const Metric metric = JudgedMetric(result);
    const Value value = AsDeequValue(result.value).value_or(Value::Double(kNoMetricValue));
    details.push_back(JsonObject()
                          .Text("level", level)
                          .Text("checkDescription", check)
                          .Text("constraintMessage", message)
                          .Text("metricName", DeequName(metric.name))
                          .Text("metricInstance", metric.instance)
                          .Text("metricEntity", metric.entity)
                          .ValueIfAny("metricValue", value)
                          .Text("status", status)
                          .Text("constraint", constraint)
                          .ToString());
  }

  std::string_view status = failed.empty() ? "Success" : "Warning";
  if (std::ranges::contains(failed, Severity::kError, &CheckKey::second)) status = "Error";
  JsonObject object;
  object.Text("status", status)
      .Json("checks", JsonArray(checks, 2))
      .Json("metrics", JsonArray(SuccessMetrics(report), 2))
      .Json("checkResults", JsonArray(details, 2));
  if (report.row_results)
    object.Json("rowLevelResults", JsonList(*report.row_results, JsonValue, 2));
  return object.Json("notes", JsonArray(notes, 2)).ToString(0) + '\n';
}

}  // namespace fireline
