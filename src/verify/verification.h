#pragma once

#include <cstddef>
#include <cstdint>

#include "engines/dataset.h"
#include "fireline/report.h"
#include "rules/history.h"
#include "rules/other_sources.h"
#include "rules/suite.h"

namespace fireline {

struct VerificationOptions {
  ExprPtr where;  ///< Unbound; null for every row.
  std::int64_t now = 0;
  std::size_t examples = 0;
  const MetricHistory* history = nullptr;  ///< Null if no runs are kept.
  std::int64_t at = 0;                     ///< The run's time in that history.
  const OtherSources* others = nullptr;
  bool is_slice = false;       ///< Whether the dataset shows only some of its source's rows.
  bool settles_types = false;  ///< Whether to read every column whose type is only a guess.
};

/// Plans a suite's rules, asks the dataset in as few rounds as they allow, and judges them.
/// The caller names the report's source and engine.
Result<Report> Verify(const Suite& suite, Dataset& dataset, const VerificationOptions& options);

/// The schema once every cell of a text file has been read, which settles its types.
Result<Schema> SettledSchema(Dataset& dataset, const VerificationOptions& options = {});

}  // namespace fireline
