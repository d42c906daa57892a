#include "repository/runs.h"

#include <algorithm>
#include <optional>

#include "core/calendar.h"
#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"
#include "repository/analyzers.h"
#include "repository/json_printing.h"

namespace fireline::repository {
namespace {

constexpr int kMetricMapDepth = 3;

/// The text of each item of the array. An array in which none is a run is some other file.
Result<std::vector<std::string_view>> RunTexts(std::string_view text) {
  text = WithoutByteOrderMark(text);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return {};
  if (text.contains('\0')) return SourceError("it is not UTF-8 text");
  FIRELINE_TRY(CheckJson(text));
  std::vector<std::string_view> runs = ItemTexts(text);
  const auto has_key = [](std::string_view run) {
    return MemberText(run, "resultKey").has_value();
  };
  if (!TrimBlanks(text).starts_with('[') || (!runs.empty() && std::ranges::none_of(runs, has_key)))
    return SourceError("it is not an array of runs, each with a 'resultKey'");
  return runs;
}

std::optional<ResultKey> KeyOf(std::string_view run) {
  const Json json = ParseJson(MemberText(run, "resultKey").value_or("null"));
  const Json& date = MemberOf(json, "dataSetDate");
  const Json& tags = MemberOf(json, "tags");
  if (!date.is_number_integer() || !(tags.is_object() || tags.is_null())) return std::nullopt;
  ResultKey key{date.get<std::int64_t>()};
  for (const auto& [name, value] : tags.items())
    key.tags[name] = value.is_string() ? value.get<std::string>() : value.dump();
  return key;
}

std::optional<std::string_view> MetricMapOf(std::string_view run) {
  const std::optional<std::string_view> entries =
      MemberText(MemberText(run, "analyzerContext").value_or(""), "metricMap");
  return entries && entries->starts_with('[') ? entries : std::nullopt;
}

Json EntryJson(const Entry& entry) {
  return {{"analyzer", entry.analyzer}, {"metric", entry.metric}};
}

/// Whatever the order of their keys.
bool SameAnalyzer(const Json& left, const Json& right) {
  const auto within = [](const Json& part, const Json& whole) {
    for (const auto& [key, value] : part.items()) {
      if (nlohmann::json(value) != nlohmann::json(MemberOf(whole, key))) return false;
    }
    return true;
  };
  return left.is_object() && right.is_object() && within(left, right) && within(right, left);
}

std::string MergeEntries(std::string_view old_entries, const std::vector<Entry>& entries) {
  // Of two analyzers that Deequ cannot tell apart it keeps the last, so that must be the plain one.
  std::vector<std::string> merged;
  const auto add = [&](bool simplified) {
    for (const Entry& entry : entries) {
      if (DeequSimplifies(entry.analyzer) == simplified)
        merged.push_back(PrintJson(EntryJson(entry), kMetricMapDepth + 1));
    }
  };
  add(true);
  for (const std::string_view old : ItemTexts(old_entries)) {
    const Json analyzer = ParseJson(MemberText(old, "analyzer").value_or("null"));
    const auto replaces = [&](const Entry& entry) {
      return SameAnalyzer(entry.analyzer, analyzer);
    };
    if (std::ranges::none_of(entries, replaces)) merged.emplace_back(old);
  }
  add(false);
  return PrintArray(merged, kMetricMapDepth);
}

}  // namespace

Status ReadRuns(std::string_view text, const RunVisitor& visit) {
  for (const std::string_view item : FIRELINE_TRY(RunTexts(text))) {
    const std::optional<ResultKey> key = KeyOf(item);
    const std::optional<std::string_view> entries = MetricMapOf(item);
    if (!key || !entries) continue;
    Run run{*key};
    for (const Json& entry : ParseJson(*entries))
      run.entries.push_back({MemberOf(entry, "analyzer"), MemberOf(entry, "metric")});
    visit(run);
  }
  return {};
}

Result<std::string> WithRun(std::string_view text, const Run& run) {
  const std::vector<std::string_view> old_runs = FIRELINE_TRY(RunTexts(text));
  std::vector<std::string> runs(old_runs.begin(), old_runs.end());
  const Json empty = ToJson({run.key});
  // Through JSON, so that a tag which is not UTF-8 finds the run that it made before.
  const auto tags = KeyOf(PrintJson(empty))->tags;
  auto same = std::ranges::find_last_if(runs, [&](const std::string& old) {
                const std::optional<ResultKey> other = KeyOf(old);
                return other && other->dataset_date == run.key.dataset_date &&
                       other->tags == tags && MetricMapOf(old);
              }).begin();
  if (same == runs.end()) same = runs.insert(runs.end(), PrintJson(empty, 1));
  const std::string_view entries = *MetricMapOf(*same);
  same->replace(entries.data() - same->data(), entries.size(), MergeEntries(entries, run.entries));
  return PrintArray(runs) + '\n';
}

Json ToJson(const Run& run) {
  Json tags = Json::object();
  for (const auto& [name, value] : run.key.tags) tags[name] = value;
  Json entries = Json::array();
  for (const bool simplified : {true, false}) {
    for (const Entry& entry : run.entries) {
      if (DeequSimplifies(entry.analyzer) == simplified) entries.push_back(EntryJson(entry));
    }
  }
  return {{"resultKey", {{"dataSetDate", run.key.dataset_date}, {"tags", tags}}},
          {"analyzerContext", {{"metricMap", entries}}}};
}

std::optional<std::int64_t> MicrosOf(const ResultKey& key) {
  constexpr std::int64_t kYear10000 = 253'402'300'800'000;
  if (key.dataset_date >= kYear10000 || key.dataset_date <= -kYear10000) return std::nullopt;
  return key.dataset_date * 1000;
}

std::int64_t DateOf(std::int64_t micros) { return FloorDivide(micros, 1000); }

}  // namespace fireline::repository
