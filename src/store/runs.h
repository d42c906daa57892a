#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/report.h"

namespace fireline {

using Tags = std::map<std::string, std::string, std::less<>>;

/// A store holds one run for each key.
struct RunKey {
  std::string dataset;
  std::int64_t at = 0;  ///< Microseconds since 1970.
  Tags tags;
};

/// How many of a run's rules came to each end.
struct VerdictCounts {
  std::int64_t passed = 0;
  std::int64_t failed = 0;
  std::int64_t warnings = 0;
  std::int64_t errors = 0;
  std::int64_t skipped = 0;
};

/// The engine of a run that came from a Deequ repository, and so has metrics but no verdicts.
inline constexpr std::string_view kImportedEngine = "deequ";

struct RunSummary {
  std::int64_t id = 0;  ///< Never given to another run; a replacement keeps it.
  RunKey key;
  RunStatus status = RunStatus::kPass;
  std::string suite;
  std::string source;
  std::string engine;
  std::int64_t rows = 0;
  bool excluded = false;  ///< Whether it is kept out of baselines.
  VerdictCounts verdicts;
  std::string location;  ///< As in its report.
};

struct StoredColumn {
  std::string name;
  std::string type;  ///< As Spark writes it.
};

struct StoredRun {
  RunSummary summary;
  Report report;  ///< Without its reader's settings and its queries for failing rows.
  std::vector<StoredColumn> columns;
};

/// A dataset that a run of a Spark job wrote, and from what.
struct StoredWrite {
  std::string job;
  std::string output;
  std::string run;
  std::int64_t at = 0;  ///< Microseconds since 1970.
  std::string details;  ///< JSON.
};

/// Which runs are meant. As it is made, it takes them all.
struct RunFilter {
  std::optional<std::string> dataset;
  Tags tags;                         ///< A run must have all of these.
  std::optional<std::int64_t> from;  ///< Inclusive, as is `to`.
  std::optional<std::int64_t> to;
  bool with_excluded = true;
  std::optional<std::int64_t> last;  ///< Only this many of the newest.
};

/// A metric in one run.
struct MetricPoint {
  std::int64_t run = 0;
  std::int64_t at = 0;
  bool excluded = false;
  std::optional<Value> value;
  std::string error;  ///< Why there is no value.
};

}  // namespace fireline
