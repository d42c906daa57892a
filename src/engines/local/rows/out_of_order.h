#pragma once

#include <memory>
#include <span>

#include "engines/local/local_source.h"
#include "engines/local/rows/marked_table.h"

namespace fireline {

/// Reads the source for the rows that a neighbours measure counts. If the measure orders them, they
/// are sorted in memory.
Result<std::shared_ptr<const RowFlags>> FindRowsOutOfOrder(LocalSource& source,
                                                           const Measure& neighbours);

/// What stands in the shared scan for neighbours that must be sorted: it settles the types of their
/// columns.
ScanTask SurveyForSorting(const Measure& neighbours);

/// Replaces the answers of those surveys with the measures' own.
Status AnswerSortedNeighbours(LocalSource& source, std::span<const Measure> measures,
                              const ExprPtr& where, Answers& answers);

}  // namespace fireline
