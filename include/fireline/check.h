#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fireline/error.h"
#include "fireline/report.h"
#include "fireline/source_options.h"

namespace fireline {

struct CheckOptions : SourceOptions {
  std::string suite_file;
  std::size_t examples = 5;  ///< With 0, no cell's value is in the report.
  /// The files, or the server's table, that a suite means by the name of another table.
  std::map<std::string, std::string, std::less<>> references;

  std::string store;    ///< The file that keeps the run and gives its baselines; none if empty.
  std::string dataset;  ///< The history that the run belongs to; the source's name if empty.
  std::optional<std::int64_t> at;  ///< The run's time, in microseconds since 1970; `now` if unset.
  std::map<std::string, std::string, std::less<>> tags;
  /// A Deequ metrics repository that does as the store does: a file, or `table:NAME` on Spark.
  std::string repository;

  bool incremental = false;  ///< Keeps each file's states, and reads only what changed.
  std::string save_states;   ///< Keeps the run's states as this partition of the dataset.
  std::vector<std::string> from_states;  ///< In place of a source: partitions, by name or glob.
};

/// Runs a suite on a source. An error means that nothing could be checked; a rule that cannot be
/// evaluated is a result in the report.
Result<Report> Check(const CheckOptions& options);

/// The queries that `Check` would send to a server, which is asked only about the source's columns.
/// A second round depends on the answers to the first, so it is left out.
Result<std::vector<std::string>> QueriesOfCheck(const CheckOptions& options);

}  // namespace fireline
