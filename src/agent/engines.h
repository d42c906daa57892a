#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "engines/sql/session.h"
#include "fireline/arrow_data.h"
#include "fireline/report.h"
#include "rules/suite.h"

namespace fireline::agent {

/// Where rules can run: on local files, or on one or both of the servers.
struct Engines {
  /// Called once for each group of rules, perhaps from several threads at once.
  using Connector = std::function<Result<std::unique_ptr<SqlSession>>()>;

  std::string files;  ///< They stand for the rows of `quality_query`.
  Connector spark;
  Connector trino;
  std::stop_token stop;
  std::shared_ptr<const ArrowData> data;  ///< If set, `files` is only its name.
  /// Whether Spark has the caller's own rows, so that Trino can take nothing but `custom_sql`.
  bool spark_has_rows = false;
};

/// The rows that a group of rules is about.
struct Rows {
  std::optional<Dialect> server;  ///< Not set for the local files.
  std::string query;              ///< On a server; it must have passed the guard.
  std::optional<std::int64_t> limit;
  std::int64_t now = 0;
};

/// Runs the rules as one suite, so that they share what they can. The report starts with a result
/// for each, in order.
Result<Report> RunRules(std::span<const Rule> rules, const Rows& rows, const Engines& engines);

/// Has a server compute aggregates that count rows, in one scan. They may call the rows `table`.
/// One that the server will not take has no count.
Result<std::vector<std::optional<std::int64_t>>> RunCounts(std::span<const std::string> aggregates,
                                                           const std::string& table,
                                                           const Rows& rows,
                                                           const Engines& engines);

}  // namespace fireline::agent
