#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/connection_options.h"
#include "sync/target.h"

namespace fireline::sync {

struct SyncOptions {
  std::string remote;  ///< Spark's URL.
  ConnectionOptions connection;
  std::string source;
  std::string where;       ///< Spark SQL.
  std::int64_t limit = 0;  ///< 0 for every row.

  std::string jdbc_url;
  std::string driver;
  std::string target;  ///< The source's last name part if empty.
  std::string table_engine = "MergeTree";
  std::string order_by;

  std::int64_t batch_size = 0;
  std::int64_t partitions = 0;     ///< How many tasks write, from `parallel_from` rows on.
  std::int64_t parallel_from = 0;  ///< Fewer rows are written by one.
};

/// What a sync has found so far.
struct SyncProgress {
  std::optional<std::int64_t> source_rows;
  std::optional<std::int64_t> written_rows;  ///< As counted in the target.
  std::optional<std::int64_t> partitions;
  std::string ddl;
  std::vector<std::string> warnings;
};

/// Told of each step, in a sentence.
using SyncObserver = std::function<void(std::string_view, const SyncProgress&)>;

/// Appends a Spark table's rows to a ClickHouse table, which it makes if need be.
class Sync {
 public:
  /// Checks all that needs no server.
  static Result<Sync> Plan(SyncOptions options);

  [[nodiscard]] const SyncOptions& options() const { return options_; }
  /// The source's rows that pass the filter, whatever the limit.
  [[nodiscard]] const std::string& filtered_query() const { return filtered_query_; }

  /// The error of a write that failed or was stopped says what it left in the target.
  Status Run(const SyncObserver& observe, const std::stop_token& stop) const;

 private:
  Sync(SyncOptions options, std::string filtered_query, Target target, TableDesign design);

  [[nodiscard]] Result<std::int64_t> CountAfterFailure() const;

  SyncOptions options_;
  std::string filtered_query_;
  Target target_;
  TableDesign design_;
};

}  // namespace fireline::sync
