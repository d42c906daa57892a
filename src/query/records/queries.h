#pragma once

#include <cstdint>
#include <vector>

#include "query/records/answer.h"
#include "query/records/stored_records.h"

namespace fireline::records {

// The root-cause queries. With `errors_only`, they see error records alone, with their warnings.

/// A row for each issue.
Status ListIssues(const StoredRecords& records, bool errors_only, Answer& answer);
/// A row for each category and id.
Status CountIssues(const StoredRecords& records, bool errors_only, Answer& answer);
/// A row for each category and message.
Status CountMessages(const StoredRecords& records, bool errors_only, Answer& answer);

/// A row for each record whose errors have a location. With `unknown_only`, errors without an id.
Status ListErrorDetails(const StoredRecords& records, bool unknown_only, Answer& answer);
/// A row for each of those locations.
Status CountErrorDetails(const StoredRecords& records, bool unknown_only, Answer& answer);

/// A row for each error and warning, known by its message or else by its location: errors first,
/// and then the commonest. Its columns are those of `ProblemColumn`.
Status ListProblems(const StoredRecords& records, Answer& answer);
enum ProblemColumn { kLetter, kCount, kMessage, kId, kDescription, kDetails, kLocation, kSample };

enum class View { kRecords, kErrorRecords, kData, kFailedInputs };

Status ListView(const StoredRecords& records, View view, Answer& answer);
/// Writes it to the options' folder, and gives the number of rows.
Result<std::int64_t> WriteView(const StoredRecords& records, View view);

/// What the job's own counters would have said, as far as its output tells. Counting the
/// issues too reads the records that have any.
Result<Counters> CountRecords(const StoredRecords& records, bool with_issues);

}  // namespace fireline::records
