#include "verify/explain/explain.h"

#include <deque>

#include "core/error.h"
#include "verify/explain/slice_search.h"

namespace fireline {

Status Explain(const JudgedRows& judged, Report& report) {
  std::vector<const RowFault*> failed;
  for (const RowFault& fault : judged.faults) {
    if (fault.result->status == Verdict::kFail) failed.push_back(&fault);
  }
  if (failed.empty()) return {};
  const std::vector<Dimension> dimensions = FIRELINE_TRY(DimensionsOf(judged, report.notes));
  std::deque<SliceSearch> searches;
  for (const RowFault* fault : failed) searches.emplace_back(*fault, judged, dimensions);
  for (const auto step : {&SliceSearch::Survey, &SliceSearch::FindCandidates,
                          &SliceSearch::CountValues, &SliceSearch::CountPairs}) {
    Round round;
    for (SliceSearch& search : searches) (search.*step)(round);
    FIRELINE_TRY(round.Run(*judged.rows));
  }
  for (std::size_t i = 0; i < failed.size(); ++i) {
    RuleResult& result = report.results[failed[i]->result - report.results.data()];
    result.slices = searches[i].Slices();
    if (!result.slices && result.failing_rows > 0)
      report.notes.push_back("the engine could not count the slices of: " + result.name);
  }
  return {};
}

}  // namespace fireline
