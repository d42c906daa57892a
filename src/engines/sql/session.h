#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "expr/dialect.h"
#include "fireline/error.h"
#include "fireline/value.h"

namespace fireline {

struct ResultColumn {
  std::string name;
  Type type;                ///< A type that Spark lacks is read as text.
  std::string native_type;  ///< As the server spells it: `timestamp(3) with time zone`.
  bool nullable = true;
};

using ResultRows = std::vector<std::vector<Value>>;

/// The options of Spark's JDBC source.
using JdbcOptions = std::map<std::string, std::string>;

/// Takes a result as it arrives. An error from either function ends the query, and is its error.
struct ResultSink {
  /// Called once, before any row, even if there are none. A command has no columns.
  std::function<Status(std::span<const ResultColumn>)> on_columns;
  /// Returns false if no more rows are wanted, which ends the query with success.
  std::function<Result<bool>(std::span<const Value>)> on_row;
};

/// The settings that decide what a server makes of an expression.
struct SessionSettings {
  Dialect dialect = Dialect::kSpark;
  bool ansi = false;  ///< Only ever on in a Spark session that is not ours to change.
  bool utc = true;    ///< The same.
};

/// A conversation with a server: SQL in, rows out. Destroying it releases what it holds there.
/// One call at a time.
///
/// A query that the server rejects or fails is `kEvaluation`, with the server's error class and
/// message on one line. A server that cannot be reached, refuses the credentials or is lost is
/// `kSource`. A stop that was asked for is `kStopped`. No message holds a secret, and however a
/// call ends it leaves nothing running on the server.
class SqlSession {
 public:
  virtual ~SqlSession() = default;

  [[nodiscard]] virtual SessionSettings settings() const = 0;

  /// The columns that a query would give, without running it.
  virtual Result<std::vector<ResultColumn>> Describe(const std::string& query) = 0;

  /// Streams a statement's result. Success means that no row is missing.
  virtual Status Run(const std::string& sql, const ResultSink& sink) = 0;

  /// Says whether the next queries compute many aggregates, which a server may be set up for.
  virtual void ExpectManyAggregates(bool /*many*/) {}

  /// Gives a Spark Connect plan, which must have passed the guard, a name for the session's SQL.
  virtual Result<std::string> NamePlan(const std::string& /*plan*/) {
    return std::unexpected(Error{ErrorKind::kUsage, "only Spark Connect can run a plan"});
  }

  /// The URLs of the files that a query would read, as far as the server can tell.
  virtual Result<std::vector<std::string>> InputFiles(const std::string& /*query*/) { return {}; }

  /// Has the cluster write a query's rows to a folder, which must not exist unless it is to be
  /// replaced.
  virtual Status WriteParquet(const std::string& /*query*/, const std::string& /*folder*/,
                              bool /*replace*/) {
    return std::unexpected(Error{ErrorKind::kUsage, "only Spark can write rows to a folder"});
  }

  /// Has the cluster read a small table of another database.
  virtual Result<ResultRows> ReadOverJdbc(const JdbcOptions& /*options*/) {
    return std::unexpected(Error{ErrorKind::kUsage, "only Spark can read over JDBC"});
  }

  /// Has the cluster add a query's rows to a table of another database.
  virtual Status AppendOverJdbc(const std::string& /*query*/, const JdbcOptions& /*options*/) {
    return std::unexpected(Error{ErrorKind::kUsage, "only Spark can write over JDBC"});
  }
};

/// A sink that adds every row to `rows`.
inline ResultSink SinkInto(ResultRows& rows) {
  const auto keep = [&rows](std::span<const Value> row) -> Result<bool> {
    rows.emplace_back(row.begin(), row.end());
    return true;
  };
  return {[](auto) { return Status{}; }, keep};
}

/// Every row of a small result.
inline Result<ResultRows> FetchAll(SqlSession& session, const std::string& sql) {
  ResultRows rows;
  const Status ran = session.Run(sql, SinkInto(rows));
  if (!ran) return std::unexpected(ran.error());
  return rows;
}

}  // namespace fireline
