#include "verify/group_summary.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/display.h"
#include "core/text.h"
#include "metrics/analyzer.h"

namespace fireline {

Outcome SummariseGroups(std::span<const GroupResult> groups, std::size_t examples) {
  if (const auto broken = std::ranges::find(groups, Verdict::kError, &Outcome::status);
      broken != groups.end()) {
    return {.status = Verdict::kError, .message = broken->message};
  }
  Outcome summary;
  std::vector<std::string> failed;
  for (const GroupResult& group : groups) {
    if (group.status == Verdict::kFail) {
      failed.push_back(group.group.items().size() == 1 ? DisplayFields(group.group)
                                                       : DisplayCell(group.group));
    }
    if (!group.checked_rows) continue;
    summary.checked_rows = summary.checked_rows.value_or(0) + *group.checked_rows;
    summary.failing_rows = summary.failing_rows.value_or(0) + group.failing_rows.value_or(0);
    for (const Value& example : group.examples) {
      if (summary.examples.size() < examples && !std::ranges::contains(summary.examples, example)) {
        summary.examples.push_back(example);
      }
    }
  }
  if (summary.checked_rows) {
    summary.value =
        Reading::OfShare(*summary.checked_rows - *summary.failing_rows, *summary.checked_rows)
            .value;
  }
  const std::string all = Counted(std::ssize(groups), "group");
  const auto skipped = std::ranges::count(groups, Verdict::kSkipped, &Outcome::status);
  if (skipped == std::ssize(groups)) {
    summary.status = Verdict::kSkipped;
    summary.message = fmt::format("no group is judged; for {}, {}", DisplayFields(groups[0].group),
                                  groups[0].message);
    return summary;
  }
  if (failed.empty()) {
    summary.message = Counted(std::ssize(groups) - skipped, "group") + " checked, and none fails";
  } else {
    summary.status = Verdict::kFail;
    summary.message = fmt::format("{} of {} {}: {}", WithCommas(std::ssize(failed)), all,
                                  failed.size() == 1 ? "fails" : "fail", DisplayList(failed));
  }
  if (skipped > 0)
    summary.message += fmt::format("; {} skipped for want of history", Counted(skipped, "group"));
  return summary;
}

}  // namespace fireline
