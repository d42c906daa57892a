#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "core/error.h"
#include "engines/dataset.h"
#include "expr/binder.h"
#include "verify/question.h"

namespace fireline {

// What a check and a profile share. Each is an attempt under one schema, which the dataset may
// revise as it reads.

/// Calls `attempt` until it gives an answer, which it does not if the schema was revised.
template <class Answer>
Result<Answer> UntilTypesSettle(const auto& attempt) {
  // Each revision settles the columns that were read, so only a changing source goes on and on.
  constexpr int kMostAttempts = 8;
  for (int tried = 0; tried < kMostAttempts; ++tried) {
    if (std::optional<Answer> answer = FIRELINE_TRY(attempt())) return *std::move(answer);
  }
  return SourceError("the source's types kept changing while it was being read");
}

/// Binds `--where`, which is null for every row.
Result<ExprPtr> BindWhere(const ExprPtr& where, const BindContext& context);

/// A sentence on the first cell that the bound filter cannot read, and whose row it would drop.
Result<std::optional<std::string>> FindMisfitsInWhere(Dataset& dataset, const ExprPtr& where,
                                                      const Schema& schema, bool show_cells);

/// The answer to a count of the rows. If it failed and there is a filter, that is blamed.
Result<std::int64_t> RowsCounted(const Question& size, const Answers& answers,
                                 const ExprPtr& where);

}  // namespace fireline
