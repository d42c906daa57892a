#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "core/error.h"
#include "engines/marked_rows.h"
#include "verify/question.h"

namespace fireline {

/// Questions that are put to an engine together, each with what to do with its answer. One that the
/// engine cannot answer is dropped, which loses a candidate and no more.
class Round {
 public:
  using Reader = std::function<void(const States&)>;

  void Ask(const std::vector<Measure>& measures, Reader read) {
    readers_.emplace_back(Question(measures, nullptr, {}, measures_), std::move(read));
  }

  /// Calls the readers in the order in which they were added.
  Status Run(MarkedRows& rows) const {
    if (measures_.measures().empty()) return {};
    const Answers answers = FIRELINE_TRY(rows.Ask(measures_.measures()));
    for (const auto& [question, read] : readers_) {
      if (question.Check(answers)) read(question.StatesOf(answers));
    }
    return {};
  }

 private:
  MeasureSet measures_;
  std::vector<std::pair<Question, Reader>> readers_;
};

}  // namespace fireline
