#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "expr/binder.h"
#include "fireline/profile.h"
#include "verify/question.h"

namespace fireline {

/// What the first scan asks about one column. A statistic that fails spoils no other.
class ColumnQuestion {
 public:
  ColumnQuestion(std::size_t column, const BindContext& context, MeasureSet& measures);

  /// Adds a note for each statistic that could not be measured.
  [[nodiscard]] ColumnProfile Read(const Answers& answers, std::vector<std::string>& notes) const;

 private:
  using Reader = std::function<void(const States&, ColumnProfile&)>;
  struct Part {
    std::string statistic;
    Result<Question> question;
    Reader read;
  };
  class Planner;

  SchemaColumn column_;
  std::vector<Part> parts_;
  std::optional<Question> misfits_;
};

}  // namespace fireline
