#include <algorithm>

#include "expr/logic.h"
#include "query/records/queries.h"
#include "query/records/stored_issue.h"

namespace fireline::records {

Result<Counters> CountRecords(const StoredRecords& records, bool with_issues) {
  const QueryOptions& options = records.options();
  if (records.is_exploded())
    return UsageError("this needs records, and {} holds exploded issues", options.source);
  const ExprPtr data = records.Column("data");
  const Measure kinds{
      .filter = records.all_rows(),
      .by = {records.Column("features"), data ? IsNull(data) : Literal(Value::Boolean(true))}};
  Counters counters;
  std::int64_t stored = 0;
  const Answers answers = FIRELINE_TRY(records.rows().Ask({&kinds, 1}));
  if (!answers[0]) return std::unexpected(answers[0].error());
  for (const auto& [kind, state] : *answers[0]) {
    if (kind[0].is_null())
      return SourceError("{} has records whose features are null", options.source);
    const auto features = static_cast<std::int32_t>(kind[0].integer());
    const std::int64_t count = std::get<CountState>(state).rows;
    stored += count;
    if ((features & (feature::kSkip | feature::kError)) == feature::kSkip) {
      counters.CountSkipped(count);
    } else {
      counters.CountRecords(features, (features & feature::kError) != 0 || kind[1].boolean(),
                            count);
    }
  }
  const std::int64_t inputs = options.inputs.value_or(stored);
  counters.CountInputs(inputs);
  counters.CountSkipped(std::max<std::int64_t>(0, inputs - stored));
  if (!with_issues) return counters;
  FIRELINE_TRY(records.ForEach({.needs_whole = false, .counts_alike = true},
                               [&](const StoredRecord& record) -> Result<bool> {
                                 for (const Value& whole : record.issues) {
                                   const StoredIssue issue(whole);
                                   counters.CountIssues(issue.category, issue.id, record.count);
                                 }
                                 return true;
                               }));
  return counters;
}

}  // namespace fireline::records
