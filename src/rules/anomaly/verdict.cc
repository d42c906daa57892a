#include "rules/anomaly/verdict.h"

#include <utility>
#include <vector>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "rules/anomaly/assessment.h"
#include "rules/anomaly/baseline.h"

namespace fireline {
namespace {

/// A verdict, with the words that follow the metric's value in its message.
struct HistoryVerdict {
  Verdict status = Verdict::kPass;
  std::string clause;
  std::optional<ExpectedRange> expected;
};

std::string EarlierRuns(std::size_t count) {
  return Counted(static_cast<std::int64_t>(count), "earlier run");
}

HistoryVerdict NotYetJudged(const Assessment& assessment, const std::string& which_runs) {
  if (assessment.needed == 0) {
    return {Verdict::kSkipped,
            "; it is not judged, since no earlier run was at this place in the cycle"};
  }
  return {Verdict::kSkipped,
          fmt::format("; judging it takes {}{}, and the history has {}",
                      EarlierRuns(assessment.needed), which_runs,
                      assessment.baseline == 0 ? "none" : std::to_string(assessment.baseline))};
}

HistoryVerdict InWords(const Assessment& assessment, double value, const std::string& which_runs) {
  if (assessment.verdict == Verdict::kSkipped) return NotYetJudged(assessment, which_runs);
  const ExpectedRange& range = assessment.expected;
  std::string_view comparison = assessment.verdict == Verdict::kPass ? "as" : "not as";
  if (assessment.verdict == Verdict::kFail && range.low && value < *range.low)
    comparison = "lower than";
  if (assessment.verdict == Verdict::kFail && range.high && value > *range.high)
    comparison = "higher than";
  const std::string grounds =
      assessment.baseline == 0 ? "" : ", going by " + EarlierRuns(assessment.baseline) + which_runs;
  return {
      assessment.verdict,
      fmt::format(", {} expected ({}{})", comparison, DisplayRange(range.low, range.high), grounds),
      range};
}

HistoryVerdict VerdictOfDeequ(const AnomalyStrategy& strategy, std::vector<PastValue> series,
                              PastValue point) {
  if (series.empty()) return {Verdict::kFail, ", but there is no earlier run to compare it with"};
  series.push_back(point);
  const auto assessed = AssessAsDeequ(strategy, series, series.size() - 1, series.size());
  if (!assessed) return {Verdict::kFail, ", but " + assessed.error().message};
  HistoryVerdict verdict = InWords(assessed->front(), point.value, "");
  if (verdict.status == Verdict::kSkipped) verdict.status = Verdict::kPass;
  return verdict;
}

HistoryVerdict VerdictOfHistory(const AnomalyCondition& condition, const Metric& metric,
                                const RunInHistory& run) {
  const Value& value = *metric.value;
  if (value.is_null() || !value.type().IsNumeric()) {
    return {Verdict::kError, fmt::format(", of type {}, but an anomaly condition needs a number",
                                         value.type().ToString())};
  }
  Result<std::vector<PastValue>> earlier;
  if (run.history != nullptr) earlier = run.history->ValuesOf(metric, condition.filter);
  if (!earlier)
    return {Verdict::kError, ", but its history cannot be read: " + earlier.error().message};

  const PastValue point{run.at, value.ToDouble()};
  const bool as_deequ = condition.behaviour == AnomalyBehaviour::kDeequ;
  if (as_deequ && run.history != nullptr)
    return VerdictOfDeequ(condition.strategy, *std::move(earlier), point);
  const Assessment assessment = as_deequ ? Assessment{} : Assess(condition, *earlier, point);
  if (assessment.verdict == Verdict::kSkipped && run.history == nullptr)
    return {Verdict::kSkipped, "; it is not judged, since there is no history without --store"};
  return InWords(assessment, point.value, DescribeBaseline(condition, run.at));
}

}  // namespace

void JudgeAgainstHistory(const AnomalyCondition& condition, const Metric& metric,
                         const RunInHistory& run, Outcome& outcome) {
  if (!metric.value || outcome.status == Verdict::kError) return;
  const HistoryVerdict verdict = VerdictOfHistory(condition, metric, run);
  outcome.expected = verdict.expected;
  // A fixed bound that is broken is reason enough.
  if (outcome.status == Verdict::kFail && verdict.status != Verdict::kError) return;
  outcome.status = verdict.status;
  outcome.message += verdict.clause;
}

std::string Describe(const AnomalyCondition& condition) {
  if (const auto* limits = std::get_if<SimpleThresholdStrategy>(&condition.strategy))
    return DisplayRange(limits->lower_bound, limits->upper_bound);
  return "in line with its history";
}

}  // namespace fireline
