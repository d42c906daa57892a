#pragma once

#include <span>

#include "engines/local/local_source.h"

namespace fireline {

/// Stands for a query in the shared scan, so that the types of the columns that it reads are
/// final before it runs.
Result<ScanTask> SurveyForQuery(const Measure& query, const Schema& schema);

/// Replaces the answer of each query that has not failed with DuckDB's.
Status AnswerQueries(LocalSource& source, const LocalOptions& options,
                     std::span<const Measure> measures, const ExprPtr& where, Answers& answers);

}  // namespace fireline
