#pragma once

#include <span>

#include "engines/dataset.h"
#include "engines/sql/relation.h"

namespace fireline {

/// Answers the measures that can share a query: one query for each grouping, or more if it would
/// be too wide for the engine.
Status AnswerInSharedScans(SqlSession& session, const Relation& relation,
                           std::span<const Measure> measures, const ExprPtr& where,
                           Answers& answers);

/// Ends a query with groups, so that one with too many is not fetched whole.
std::string GroupLimit(const Measure& measure);

}  // namespace fireline
