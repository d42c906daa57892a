#include "fireline/report.h"
#include "report/history/metric_phrases.h"
#include "report/json_writer.h"
#include "report/phrases.h"
#include "rules/trace.h"

namespace fireline {
namespace {

constexpr int kReportVersion = 1;

void AddOutcome(const Outcome& outcome, JsonObject& object) {
  object.Text("status", ToString(outcome.status))
      .ValueIfAny("value", outcome.value)
      .CountIfAny("checked_rows", outcome.checked_rows)
      .CountIfAny("failing_rows", outcome.failing_rows);
  if (outcome.expected) object.Json("expected", JsonRange(*outcome.expected));
  if (outcome.failing_rows) object.Json("examples", JsonList(outcome.examples, JsonValue));
  object.Text("message", outcome.message);
}

std::string GroupJson(const GroupResult& group) {
  JsonObject object;
  AddOutcome(group, object.Json("group", JsonValue(group.group)));
  return object.ToString();
}

std::string SliceJson(const Slice& slice) {
  return JsonObject()
      .Text("condition", slice.condition)
      .Json("columns", JsonList(slice.columns, JsonString))
      .CountIfAny("rows", slice.rows)
      .CountIfAny("failing_rows", slice.failing_rows)
      .ValueIfAny("share", Value::Double(slice.share))
      .ValueIfAny("row_share", Value::Double(slice.row_share))
      .ValueIfAny("lift", Value::Double(slice.Lift()))
      .ToString();
}

std::string OutputJson(const WrittenRows& output) {
  return JsonObject()
      .Text("kind", output.kind)
      .Text("path", output.path)
      .CountIfAny("rows", output.rows)
      .ToString();
}

std::string ResultJson(const RuleResult& result) {
  JsonObject object;
  object.Text("id", result.id).Text("name", result.name).Text("rule", result.rule);
  if (result.trace && result.trace->rule.check)
    object.Text("check", result.trace->rule.check->description);
  if (result.columns.size() == 1) object.Text("column", result.columns[0]);
  if (result.columns.size() > 1) object.Json("columns", JsonList(result.columns, JsonString));
  object.TextIfAny("where", result.where).Text("severity", ToString(result.severity));
  AddOutcome(result, object);
  object.TextIfAny("hint", result.hint).TextIfAny("failing_query", result.failing_query);
  if (result.slices) {
    object.Json("slices", JsonList(*result.slices, SliceJson, 6))
        .Text("explanation", SlicePhrases(result).front());
  }
  if (result.groups) object.Json("groups", JsonList(*result.groups, GroupJson, 6));
  return object.ToString(4);
}

std::string MetricJson(const Metric& metric) {
  return MetricIdentityJson(metric)
      .ValueIfAny("value", metric.value)
      .TextIfAny("error", metric.error)
      .ToString();
}

std::string ReadOptionsJson(const ReadOptions& read) {
  JsonObject object;
  const auto add_character = [&](std::string_view key, std::optional<char> character) {
    if (character) object.Text(key, *character == '\0' ? "" : std::string(1, *character));
  };
  object.TextIfAny("format", read.format.value_or(""));
  add_character("delimiter", read.delimiter);
  add_character("quote", read.quote);
  object.ValueIfAny("header", read.header.transform(Value::Boolean)).CountIfAny("skip", read.skip);
  object.TextIfAny("encoding", read.encoding.value_or(""));
  add_character("decimal", read.decimal);
  add_character("thousands", read.thousands);
  object.TextIfAny("date_format", read.date_format.value_or(""));
  if (read.nulls) object.Json("nulls", JsonList(*read.nulls, JsonString));
  JsonObject types;
  for (const Field& column : read.types) types.Text(column.name, column.type.ToString());
  if (!read.types.empty()) object.Json("types", types.ToString());
  return object.ToString();
}

}  // namespace

std::string RenderJson(const Report& report) {
  JsonObject object;
  object.CountIfAny("version", kReportVersion)
      .Text("status", ToString(report.status))
      .Text("suite", report.suite)
      .Text("source", report.source)
      .Text("engine", report.engine)
      .CountIfAny("rows", report.rows);
  if (report.read) object.Json("read", ReadOptionsJson(*report.read));
  object.Json("results", JsonList(report.results, ResultJson, 2))
      .Json("metrics", JsonList(report.metrics, MetricJson, 2))
      .Json("notes", JsonList(report.notes, JsonString, 2));
  if (!report.outputs.empty()) object.Json("outputs", JsonList(report.outputs, OutputJson, 2));
  return object.ToString(0) + '\n';
}

}  // namespace fireline
