#pragma once

#include <memory>

#include "fireline/check.h"
#include "rules/history.h"
#include "rules/suite.h"
#include "store/runs.h"
#include "verify/source.h"

namespace fireline {

/// A path in a suite is relative to the suite's file.
RepositoryName BesideSuite(RepositoryName name, const std::string& suite_file);

/// A Deequ suite's result key gives the time and tags that the options leave unsaid.
RunKey WithSuitesKey(RunKey key, const CheckOptions& options, const Suite& suite);

/// The Deequ repository of one check: the one that the options name, or else the suite's.
class RepositoryUse {
 public:
  virtual ~RepositoryUse() = default;

  /// Reads it whole, so that a fault shows before the scan. Not null even if there is none.
  static Result<std::unique_ptr<RepositoryUse>> Open(const CheckOptions& options,
                                                     const Suite& suite, const Source& source,
                                                     const RunKey& key);

  /// Null if there is no repository, or if it is only the suite's and a store was asked for.
  [[nodiscard]] virtual const MetricHistory* history() const = 0;

  /// Saves the run, or notes in the report why not.
  virtual Status Keep(Report& report) = 0;
};

}  // namespace fireline
