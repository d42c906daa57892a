#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "engines/sql/session.h"
#include "fireline/error.h"
#include "fireline/value.h"

struct ArrowArrayStream;

namespace fireline {

/// A DuckDB database of its own, in memory. The library is loaded by the first `Open`, so runs
/// that need no SQL do not wait for it. It fetches no extension and writes no file.
/// Not thread-safe.
class DuckDbConnection {
 public:
  using Rows = std::vector<std::vector<Value>>;

  static Result<DuckDbConnection> Open();

  DuckDbConnection(DuckDbConnection&&) noexcept;
  DuckDbConnection& operator=(DuckDbConnection&&) noexcept;
  ~DuckDbConnection();

  /// Another connection to the same database, for another thread.
  [[nodiscard]] Result<DuckDbConnection> Connect() const;

  /// Runs SQL and gives all its rows, so it is for small results. An error is the first line of
  /// DuckDB's message, which may quote a cell.
  Result<Rows> Query(const std::string& sql, const std::stop_token& stop = {});

  /// Hands the rows to the sink as DuckDB makes them. Success means that none is missing.
  Status Stream(const std::string& sql, const ResultSink& sink, const std::stop_token& stop);

  /// Adds the stream's rows to a table, which is made if need be, and releases the stream.
  Status Append(const std::string& table, ArrowArrayStream& rows);

 private:
  struct Handles;
  explicit DuckDbConnection(std::unique_ptr<Handles> handles);

  std::unique_ptr<Handles> handles_;
};

/// A new name in the temporary folder, for what outgrows memory. DuckDB makes it if need be, and
/// removes it again.
std::string SpillFolder();

/// The text as a string literal of DuckDB's SQL.
std::string QuoteDuckDbString(std::string_view text);
/// The name as a quoted identifier.
std::string QuoteDuckDbName(std::string_view name);

}  // namespace fireline
