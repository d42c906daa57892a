#include "report/phrases.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "core/display.h"
#include "core/text.h"

namespace fireline {
namespace {

std::string WithExamples(const Outcome& outcome) {
  std::vector<std::string> examples;
  examples.reserve(outcome.examples.size());
  for (const Value& example : outcome.examples) examples.push_back(DisplayCell(example));
  const std::string message = Printable(outcome.message);
  return examples.empty()
             ? message
             : fmt::format("{}, such as {}", message, DisplayList(examples, examples.size()));
}

/// `94%`, or with more digits where that would say nothing or too much.
std::string RoughPercent(double share) {
  return share >= 0.01 && share <= 0.99 ? fmt::format("{:.0f}%", 100 * share)
                                        : DisplayPercent(share);
}

}  // namespace

std::vector<std::string> SlicePhrases(const RuleResult& result) {
  if (!result.slices) return {};
  if (result.slices->empty()) return {"No slice stands out"};
  const bool is_narrowed = !result.where.empty();
  std::vector<std::string> phrases;
  for (const Slice& slice : *result.slices) {
    phrases.push_back(
        fmt::format("{} of the failures are in `{}`, which is {} of the rows{} (lift {:.1f})",
                    RoughPercent(slice.share), Printable(slice.condition),
                    RoughPercent(slice.row_share), is_narrowed ? " checked" : "", slice.Lift()));
  }
  return phrases;
}

std::vector<std::string> OutputPhrases(const Report& report) {
  std::vector<std::string> phrases;
  for (const auto& [kind, path, rows] : report.outputs)
    phrases.push_back(
        fmt::format("Wrote {} to {} (--{})", Counted(rows, "row"), Printable(path), kind));
  return phrases;
}

std::vector<const RuleResult*> WorstFirst(const Report& report) {
  std::vector<const RuleResult*> sorted;
  for (const RunStatus status :
       {RunStatus::kFail, RunStatus::kError, RunStatus::kWarn, RunStatus::kPass}) {
    for (const RuleResult& result : report.results) {
      if (StatusOf(result) == status) sorted.push_back(&result);
    }
  }
  return sorted;
}

std::string ValuePhrase(const RuleResult& result) {
  if (!result.value) return result.groups ? Counted(std::ssize(*result.groups), "group") : "";
  return result.checked_rows ? DisplayPercent(result.value->ToDouble())
                             : DisplayMetric(*result.value);
}

std::string HistoryPhrase(const RuleResult& result) {
  if (result.status == Verdict::kSkipped) return Printable(result.message);
  if (result.status != Verdict::kPass) return "";
  if (result.expected)
    return "expected " + DisplayRange(result.expected->low, result.expected->high);
  const bool partly_judged =
      result.groups && std::ranges::contains(*result.groups, Verdict::kSkipped, &Outcome::status);
  return partly_judged ? Printable(result.message) : "";
}

std::vector<std::string> Explanation(const RuleResult& result) {
  constexpr std::size_t kMostGroupsTold = 5;
  if (StatusOf(result) == RunStatus::kPass) return {};
  std::vector<std::string> lines = {result.groups ? Printable(result.message)
                                                  : WithExamples(result)};
  for (const GroupResult& group :
       result.groups ? std::span(*result.groups) : std::span<const GroupResult>()) {
    if (group.status == Verdict::kFail && lines.size() <= kMostGroupsTold) {
      lines.push_back(DisplayFields(group.group) + ": " + WithExamples(group));
    }
  }
  lines.append_range(SlicePhrases(result));
  if (!result.hint.empty()) lines.push_back("Hint: " + Printable(result.hint));
  return lines;
}

std::string SummaryPhrase(const Report& report) {
  const auto count = [&](RunStatus status) {
    return std::ranges::count(report.results, status, StatusOf);
  };
  const auto skipped = std::ranges::count(report.results, Verdict::kSkipped, &Outcome::status);
  std::string summary =
      fmt::format("{} on {}: {} passed", Counted(std::ssize(report.results), "rule"),
                  Counted(report.rows, "row"), WithCommas(count(RunStatus::kPass) - skipped));
  if (const auto failed = count(RunStatus::kFail); failed > 0)
    summary += fmt::format(", {} failed", WithCommas(failed));
  if (const auto warned = count(RunStatus::kWarn); warned > 0)
    summary += ", " + Counted(warned, "warning");
  if (const auto broken = count(RunStatus::kError); broken > 0) {
    summary += fmt::format(", {} could not be evaluated", WithCommas(broken));
  }
  if (skipped > 0) summary += fmt::format(", {} skipped", WithCommas(skipped));
  return summary;
}

std::string StatusLabel(RunStatus status) {
  return std::array{"PASS", "WARN", "FAIL", "ERROR"}.at(std::to_underlying(status));
}

std::string StatusLabel(const RuleResult& result) {
  return result.status == Verdict::kSkipped ? "SKIP" : StatusLabel(StatusOf(result));
}

}  // namespace fireline
