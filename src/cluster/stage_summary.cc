#include <algorithm>
#include <optional>
#include <ranges>

#include "cluster/readings.h"
#include "cluster/summary.h"
#include "core/duration.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::cluster {
namespace {

/// Each stage that is looked into costs a request, so besides the active ones only so many of the
/// longest are, and as many of the latest.
constexpr std::size_t kStagesOfAKind = 10;
constexpr double kSkewedRatio = 3;
constexpr std::int64_t kSkewedMillis = 1000;

std::string StagePath(const Json& stage) {
  return fmt::format("stages/{}/{}", AmountIn(stage, "stageId"), AmountIn(stage, "attemptId"));
}

Json StageEntry(const Json& stage, const Json& figures) {
  Json entry = {{"stage", AmountIn(stage, "stageId")},
                {"attempt", AmountIn(stage, "attemptId")},
                {"status", WordsIn(stage, "status")},
                {"tasks", AmountIn(stage, "numTasks")}};
  entry.update(figures);
  return entry;
}

/// Of the stages that have any of `key`, those with most of it, or with most of `rank`.
std::vector<const Json*> StagesWithMost(const Json& stages, std::string_view key,
                                        std::string_view rank = "") {
  std::vector<const Json*> chosen;
  for (const Json& stage : stages) {
    if (AmountIn(stage, key) > 0 && WordsIn(stage, "status") != "SKIPPED") chosen.push_back(&stage);
  }
  std::ranges::stable_sort(chosen, std::greater(), [&](const Json* stage) {
    return AmountIn(*stage, rank.empty() ? key : rank);
  });
  chosen.resize(std::min(chosen.size(), kStagesOfAKind));
  return chosen;
}

std::int64_t QuantileOf(const Json& quantiles, std::size_t index) {
  return quantiles.is_array() && index < quantiles.size() ? AmountOf(quantiles[index]) : 0;
}

std::optional<Json> SkewOf(const RestApi& application, const Json& stage) {
  // Spark may have forgotten the stage since it listed it.
  const Json tasks =
      application.Get(StagePath(stage) + "/taskSummary?quantiles=0.5,1.0").value_or(nullptr);
  if (tasks.is_null()) return std::nullopt;
  const std::int64_t median = QuantileOf(MemberOf(tasks, "executorRunTime"), 0);
  std::int64_t slowest = QuantileOf(MemberOf(tasks, "executorRunTime"), 1);
  if (AmountIn(stage, "numActiveTasks") > 0) {
    // The quantiles leave out the task that everything is waiting for.
    const std::string running = StagePath(stage) + "/taskList?status=RUNNING&length=1000";
    for (const Json& task : application.Get(running).value_or(nullptr))
      slowest = std::max(slowest, AmountIn(task, "duration"));
  }
  const double ratio = static_cast<double>(slowest) / std::max(static_cast<double>(median), 1.0);
  if (ratio < kSkewedRatio || slowest - median < kSkewedMillis) return std::nullopt;
  const auto rows = [&](std::size_t index) {
    return QuantileOf(MemberOf(MemberOf(tasks, "inputMetrics"), "recordsRead"), index) +
           QuantileOf(MemberOf(MemberOf(tasks, "shuffleReadMetrics"), "readRecords"), index);
  };
  return StageEntry(stage, {{"ratio", std::round(ratio * 10) / 10},
                            {"slowest_task_ms", slowest},
                            {"median_task_ms", median},
                            {"most_rows", rows(1)},
                            {"median_rows", rows(0)}});
}

std::string SkewFinding(const Json& skew) {
  const std::int64_t most_rows = AmountIn(skew, "most_rows");
  const std::int64_t median_rows = AmountIn(skew, "median_rows");
  return fmt::format("stage {} is skewed: its slowest task has taken {}, {} times the median{}",
                     AmountIn(skew, "stage"),
                     FormatDuration(AmountIn(skew, "slowest_task_ms") * 1000), skew["ratio"].dump(),
                     most_rows > 2 * median_rows
                         ? fmt::format(", and one read {} against a median of {}",
                                       Counted(most_rows, "row"), WithCommas(median_rows))
                         : "");
}

void AddSkew(const RestApi& application, const Json& stages, Json& summary) {
  std::vector<Json> skews;
  std::vector<const Json*> seen;
  for (const char* key : {"numActiveTasks", "executorRunTime", "stageId"}) {
    for (const Json* stage : StagesWithMost(stages, key)) {
      if (AmountIn(*stage, "numTasks") < 2 || std::ranges::contains(seen, stage)) continue;
      seen.push_back(stage);
      if (std::optional<Json> skew = SkewOf(application, *stage)) skews.push_back(*std::move(skew));
    }
  }
  std::ranges::stable_sort(skews, std::greater(), [](const Json& skew) {
    return AmountIn(skew, "slowest_task_ms") - AmountIn(skew, "median_task_ms");
  });
  for (const Json& skew : skews) summary["findings"].push_back(SkewFinding(skew));
  summary["skew"] = skews;
}

void AddActiveStages(const Json& stages, Json& summary) {
  Json active = Json::array();
  for (const Json& stage : stages) {
    if (WordsIn(stage, "status") != "ACTIVE") continue;
    const std::int64_t done = AmountIn(stage, "numCompleteTasks");
    const std::int64_t running = AmountIn(stage, "numActiveTasks");
    active.push_back(StageEntry(
        stage,
        {{"done", done}, {"running", running}, {"submitted", WordsIn(stage, "submissionTime")}}));
    summary["findings"].push_back(fmt::format(
        "stage {} is active, with {} of {} done and {} running", AmountIn(stage, "stageId"),
        WithCommas(done), Counted(AmountIn(stage, "numTasks"), "task"), WithCommas(running)));
  }
  summary["active_stages"] = active;
}

void AddSpill(const Json& stages, Json& summary) {
  Json spills = Json::array();
  for (const Json* stage : StagesWithMost(stages, "diskBytesSpilled")) {
    const std::int64_t disk = AmountIn(*stage, "diskBytesSpilled");
    spills.push_back(StageEntry(
        *stage, {{"disk_bytes", disk}, {"memory_bytes", AmountIn(*stage, "memoryBytesSpilled")}}));
    summary["findings"].push_back(
        fmt::format("stage {} spilled {} to disk", AmountIn(*stage, "stageId"), InBytes(disk)));
  }
  summary["spill"] = spills;
}

void AddFailedTasks(const RestApi& application, const Json& stages, Json& summary) {
  Json failures = Json::array();
  for (const Json* stage : StagesWithMost(stages, "numFailedTasks", "stageId")) {
    std::string error;
    const std::string first = StagePath(*stage) + "/taskList?status=FAILED&length=1";
    for (const Json& task : application.Get(first).value_or(nullptr))
      error = WordsIn(task, "errorMessage");
    error = Printable(error.substr(0, error.find('\n')), 300);
    const std::int64_t failed = AmountIn(*stage, "numFailedTasks");
    failures.push_back(StageEntry(*stage, {{"failed", failed}, {"error", error}}));
    summary["findings"].push_back(fmt::format("stage {} had {}: {}", AmountIn(*stage, "stageId"),
                                              Counted(failed, "failed task"), error));
  }
  summary["failed_tasks"] = failures;
}

}  // namespace

Status SummarizeStages(const RestApi& application, Json& summary) {
  const Json stages = FIRELINE_TRY(application.Get("stages"));
  AddActiveStages(stages, summary);
  AddSkew(application, stages, summary);
  AddSpill(stages, summary);
  AddFailedTasks(application, stages, summary);
  return {};
}

}  // namespace fireline::cluster
