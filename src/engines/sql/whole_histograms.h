#pragma once

#include <span>

#include "engines/dataset.h"
#include "engines/sql/relation.h"

namespace fireline {

/// Whether a measure asks for every bin of one value, or every large one, without groups.
bool IsWholeHistogram(const Measure& measure);

/// Answers all such measures in one query for each filter, which reads the table once.
Status AnswerWholeHistograms(SqlSession& session, const Relation& relation,
                             std::span<const Measure> measures, const ExprPtr& where,
                             Answers& answers);

}  // namespace fireline
