#include "report/history/comparison.h"

#include "core/display.h"
#include "core/text.h"
#include "report/history/metric_phrases.h"
#include "report/history/run_list.h"
#include "report/text_grid.h"

namespace fireline {
namespace {

template <class Item>
const char* KindOfChange(const Change<Item>& change) {
  if (!change.before) return "added";
  return change.after ? "changed" : "removed";
}

std::string ComparedRuns(const RunComparison& comparison, const Painter& paint) {
  const bool one_dataset = comparison.before.key.dataset == comparison.after.key.dataset;
  const bool daily = IsMidnight(comparison.before.key.at) && IsMidnight(comparison.after.key.at);
  TextGrid grid({{}, {}, {}, {}, {}, {"", true}, {}});
  for (const RunSummary* run : {&comparison.before, &comparison.after}) {
    const bool is_after = run == &comparison.after;
    grid.Add({is_after ? "after" : "before", fmt::format("run {}", run->id),
              one_dataset ? "" : Printable(run->key.dataset),
              RunTimePhrase(run->key.at, daily) + (daily ? "" : " UTC"), paint.Label(run->status),
              Counted(run->rows, "row"),
              is_after
                  ? ChangePhrase(Value::Integer(comparison.before.rows), Value::Integer(run->rows))
                  : ""});
  }
  const std::string title = paint.Bold(Printable(comparison.after.key.dataset)) + "\n\n";
  return (one_dataset ? title : "") + grid.ToString(paint);
}

std::string ComparedColumns(const RunComparison& comparison, const Painter& paint) {
  TextGrid grid({{}, {}, {}});
  for (const Change<StoredColumn>& change : comparison.columns) {
    const std::string was = change.before && change.after ? change.before->type + " → " : "";
    grid.Add({KindOfChange(change), Printable(change.newest().name),
              Printable(was + change.newest().type)});
  }
  return grid.ToString(paint) +
         (comparison.columns_reordered ? "  The columns are in another order.\n" : "");
}

std::string ComparedVerdicts(const RunComparison& comparison, const Painter& paint) {
  const auto label = [&](const std::optional<RuleResult>& result) -> std::string {
    if (!result) return "-";
    return result->status == Verdict::kSkipped ? "SKIP" : paint.Label(StatusOf(*result));
  };
  TextGrid grid({{}, {}, {}, {}});
  for (const Change<RuleResult>& change : comparison.verdicts) {
    grid.Add({label(change.before), "→", label(change.after), Printable(change.newest().name)});
    if (change.after && change.after->status != Verdict::kPass)
      grid.Add({"", "", "", paint.Faint(Printable(change.after->message))});
  }
  return grid.ToString(paint);
}

std::string ComparedMetrics(const RunComparison& comparison, const Painter& paint) {
  if (comparison.metrics.empty()) return "";
  const auto shown = [](const std::optional<Metric>& metric, int digits) -> std::string {
    if (!metric) return "-";
    return metric->value ? DisplayMetric(*metric->value, digits) : "none";
  };
  TextGrid grid({{""}, {"before", true}, {"after", true}, {"change", true}});
  for (const auto& change : comparison.metrics) {
    const int digits = shown(change.before, 6) == shown(change.after, 6) ? 17 : 6;
    grid.Add(
        {MetricPhrase(change.newest()), shown(change.before, digits), shown(change.after, digits),
         change.before && change.after ? ChangePhrase(change.before->value, change.after->value)
                                       : KindOfChange(change)});
  }
  return grid.ToString(paint);
}

/// Each change as `subject` names it, with its `side` in each run that has it.
template <class Item, class Subject, class Side>
std::string ChangesJson(const std::vector<Change<Item>>& changes, Subject subject, Side side) {
  std::vector<std::string> items;
  for (const Change<Item>& change : changes) {
    JsonObject object = subject(change.newest());
    object.Text("change", KindOfChange(change));
    if (change.before) object.Json("before", side(*change.before));
    if (change.after) object.Json("after", side(*change.after));
    items.push_back(object.ToString());
  }
  return JsonArray(items, 2);
}

}  // namespace

std::string RenderComparison(const RunComparison& comparison, bool colour) {
  const Painter paint(colour);
  const auto section = [&](std::string_view title, const std::string& body, std::int64_t same) {
    const std::string rest = same > 0 ? "  " + WithCommas(same) + " more unchanged" : "";
    return fmt::format("\n{}{}\n{}", paint.Bold(title),
                       paint.Faint(body.empty() ? "  no change" : rest), body);
  };
  return ComparedRuns(comparison, paint) +
         section("Schema", ComparedColumns(comparison, paint), 0) +
         section("Verdicts", ComparedVerdicts(comparison, paint), comparison.same_verdicts) +
         section("Metrics", ComparedMetrics(comparison, paint), comparison.same_metrics);
}

std::string RenderComparisonJson(const RunComparison& comparison) {
  const std::string schema = ChangesJson(
      comparison.columns,
      [](const StoredColumn& column) { return JsonObject().Text("column", column.name); },
      [](const StoredColumn& column) { return JsonString(column.type); });
  const std::string verdicts = ChangesJson(
      comparison.verdicts,
      [](const RuleResult& result) {
        return JsonObject().Text("id", result.id).Text("name", result.name);
      },
      [](const RuleResult& result) {
        return JsonObject()
            .Text("status", ToString(result.status))
            .Text("severity", ToString(result.severity))
            .Text("message", result.message)
            .ToString();
      });
  const std::string metrics =
      ChangesJson(comparison.metrics, MetricIdentityJson,
                  [](const Metric& metric) { return JsonValue(metric.value.value_or(Value())); });
  return HistoryJson()
             .Json("before", RunJson(comparison.before))
             .Json("after", RunJson(comparison.after))
             .Json("schema", schema)
             .ValueIfAny("columns_reordered", Value::Boolean(comparison.columns_reordered))
             .Json("verdicts", verdicts)
             .Json("metrics", metrics)
             .ToString(0) +
         '\n';
}

}  // namespace fireline
