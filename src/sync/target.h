#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engines/sql/session.h"
#include "sync/table_design.h"

namespace fireline::sync {

struct TargetFacts {
  bool is_old_server = false;         ///< It lacks Bool, Date32 or DateTime64.
  bool is_old_driver = false;         ///< Unlike ClickHouse's current one, it can write bytes.
  std::optional<std::string> engine;  ///< None if the table does not exist.
  std::vector<TargetColumn> columns;
};

/// A ClickHouse table, reached through Spark's JDBC source, so that only the cluster needs a route
/// to it. No error holds the URL's secrets.
class Target {
 public:
  /// `name` is a table, perhaps after its database.
  Target(std::string url, std::string driver, std::vector<std::string> name);

  [[nodiscard]] std::string NameSql() const;

  Result<TargetFacts> Inspect(SqlSession& spark) const;
  Result<std::int64_t> CountRows(SqlSession& spark) const;
  Status Execute(SqlSession& spark, const std::string& statement) const;
  /// Has the executors insert the rows of a Spark query.
  Status Append(SqlSession& spark, const std::string& query, std::int64_t batch_size) const;

 private:
  [[nodiscard]] JdbcOptions OptionsFor(std::string table) const;
  Result<ResultRows> Select(SqlSession& spark, const std::string& query,
                            const std::string& statement_before = "") const;
  [[nodiscard]] Error Masked(Error error) const;

  std::string url_;
  std::string driver_;
  std::vector<std::string> name_;
};

}  // namespace fireline::sync
