#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fireline/custom_condition.h"
#include "fireline/error.h"
#include "fireline/report.h"
#include "fireline/source_options.h"

namespace fireline {

struct CheckOptions : SourceOptions {
  std::string suite_file;
  /// If set, it stands for that file's content. The file's name and folder still count.
  std::optional<std::string> suite_text;
  /// By the place of their rule among the report's results.
  std::map<std::size_t, CustomCondition> conditions;
  /// For each of the suite's rules in turn, the Deequ check that it belongs to; may be empty.
  std::vector<std::string> check_names;
  std::string object;  ///< Which of a data contract's objects; the source's namesake if empty.
  std::size_t examples = 5;  ///< With 0, no cell's value is in the report.
  /// The files, or the server's table, that a suite means by the name of another table.
  std::map<std::string, std::string, std::less<>> references;

  /// For expectations that name none: a word such as `SUMMARY`, or a JSON object.
  std::string result_format;
  bool list_unexpected = false;  ///< Whether to gather the failing rows that `RenderGx` lists.

  /// The file, or the server's URL, that keeps the run and gives its baselines; none if empty.
  std::string store;
  ConnectionOptions store_connection;  ///< The token and certificates for that server.
  std::string dataset;  ///< The history that the run belongs to; the source's name if empty.
  std::optional<std::int64_t> at;  ///< The run's time, in microseconds since 1970; `now` if unset.
  std::map<std::string, std::string, std::less<>> tags;
  /// A Deequ metrics repository that does as the store does: a file, or `table:NAME` on Spark.
  std::string repository;

  bool incremental = false;  ///< Keeps each file's states, and reads only what changed.
  std::string save_states;   ///< Keeps the run's states as this partition of the dataset.
  std::vector<std::string> from_states;  ///< In place of a source: partitions, by name or glob.

  // Folders to write rows to, as Parquet; on Spark, the cluster writes them.
  std::string quarantine;   ///< The rows that fail a rule of severity error, with their reasons.
  std::string clean;        ///< The others.
  std::string records;      ///< Every row, in the Spark Records envelope.
  std::string row_results;  ///< Every row, with Deequ's row-level results.
  bool overwrite = false;   ///< Whether they may replace what they hold.
  std::string flight;       ///< That of the records; a random UUID if empty.
  /// Whether to fill `Report::row_results`, if it is a Deequ suite that asks for them.
  bool list_row_results = false;

  /// Where the caller will save reports. It is an error if the check uses one of these files.
  std::vector<std::string> report_files;

  bool explain = false;  ///< Whether to look for the slices that hold each rule's failures.
  /// Whether to gather what only `RenderHtml` shows: whole failing rows, and each metric's trend.
  bool illustrate = false;
};

/// Runs a suite on a source. An error means that nothing could be checked; a rule that cannot be
/// evaluated is a result in the report.
Result<Report> Check(const CheckOptions& options);

/// The queries that `Check` would send to a server, which is asked only about the source's columns.
/// A second round depends on the answers to the first, so it is left out.
Result<std::vector<std::string>> QueriesOfCheck(const CheckOptions& options);

}  // namespace fireline
