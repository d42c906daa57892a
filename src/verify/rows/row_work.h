#pragma once

#include "fireline/check.h"
#include "rules/suite.h"
#include "verify/source.h"

namespace fireline {

/// What a check does with single rows once its rules are judged.
class RowWork {
 public:
  /// Both must outlive it.
  RowWork(const CheckOptions& options, const Suite& suite) : options_(options), suite_(suite) {}

  [[nodiscard]] bool IsWanted() const;
  [[nodiscard]] Status CheckOptionsAgree(bool is_dry_run) const;
  Status Do(const Source& source, Report& report) const;

 private:
  [[nodiscard]] bool ListsRowResults() const;
  [[nodiscard]] bool ListsExampleRows() const;

  const CheckOptions& options_;
  const Suite& suite_;
};

}  // namespace fireline
