#include "engines/local/duckdb/custom_query.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "engines/local/duckdb/connection.h"
#include "engines/local/duckdb/primary_table.h"
#include "engines/local/duckdb/query_inspection.h"
#include "engines/local/duckdb/query_rewrite.h"
#include "metrics/state.h"

namespace fireline {
namespace {

/// DuckDB raises these before it looks at a row.
constexpr auto kErrorsWithoutCells = std::to_array<std::string_view>(
    {"Binder Error", "Catalog Error", "Parser Error", "Permission Error", "Out of Memory Error"});

/// A query in DuckDB's dialect that is known only to read.
struct CheckedQuery {
  std::string sql;
  std::vector<ColumnRequest> columns;
};

Result<CheckedQuery> CheckQuery(DuckDbConnection& duckdb, const std::string& sql,
                                const Schema& schema, const QueryOptions* options) {
  CheckedQuery query{.sql = FIRELINE_TRY(RewriteForDuckDb(sql, options))};
  query.columns = FIRELINE_TRY(InspectQuery(duckdb, query.sql, schema));
  return query;
}

Result<DuckDbConnection> OpenSealedDatabase() {
  DuckDbConnection duckdb = FIRELINE_TRY(DuckDbConnection::Open());
  // A query gets one thread, or its sums of doubles would differ from run to run.
  FIRELINE_TRY(duckdb.Query(fmt::format(
      "SET threads = 1; SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian';"
      "SET temp_directory = {}; SET enable_external_access = false; SET lock_configuration = true",
      QuoteDuckDbString(SpillFolder()))));
  return duckdb;
}

std::vector<ColumnRequest> ColumnsOfAll(std::span<const Result<CheckedQuery>> queries) {
  std::vector<ColumnRequest> columns;
  for (const Result<CheckedQuery>& query : queries) {
    if (query) columns.append_range(query->columns);
  }
  std::ranges::sort(columns, {}, &ColumnRequest::column);
  columns.erase(std::ranges::unique(columns).begin(), columns.end());
  return columns;
}

Error WithoutCells(Error error) {
  const std::string kind = error.message.substr(0, error.message.find(':'));
  if (!std::ranges::contains(kErrorsWithoutCells, kind)) {
    error.message =
        DetailsLeftOut(kind.ends_with(" Error") ? kind : "the query failed").error().message;
  }
  return error;
}

Result<Value> OnlyCell(const DuckDbConnection& database, const std::string& sql,
                       const QueryOptions& options) {
  DuckDbConnection duckdb = FIRELINE_TRY(database.Connect());
  const auto rows = duckdb.Query(fmt::format("SELECT * FROM ({}) LIMIT 2", sql), options.stop);
  if (!rows) return std::unexpected(options.show_cells ? rows.error() : WithoutCells(rows.error()));
  return OnlyCellOf(*rows);
}

}  // namespace

Result<std::vector<ColumnRequest>> ColumnsOfQuery(const std::string& sql, const Schema& schema) {
  DuckDbConnection duckdb = FIRELINE_TRY(OpenSealedDatabase());
  return FIRELINE_TRY(CheckQuery(duckdb, sql, schema, nullptr)).columns;
}

Result<std::vector<Result<Value>>> RunScalarQueries(std::span<const std::string> queries,
                                                    const QuerySource& source,
                                                    const QueryOptions& options) {
  DuckDbConnection duckdb = FIRELINE_TRY(OpenSealedDatabase());
  std::vector<Result<CheckedQuery>> checked;
  for (const std::string& sql : queries) {
    checked.push_back(CheckQuery(duckdb, sql, source.schema, &options));
  }

  const std::vector<ColumnRequest> columns = ColumnsOfAll(checked);
  PrimaryTableLoader loader(duckdb, source.schema, columns);
  Status loaded;  // DuckDB's failure to take the rows spoils the queries, not the source.
  if (std::ranges::any_of(checked, &Result<CheckedQuery>::has_value)) {
    const Status read =
        source.read(columns, [&](const Batch& batch) { return loaded = loader.Add(batch); });
    if (loaded) {
      FIRELINE_TRY(read);
      loaded = loader.Flush();
    }
    if (!loaded && !options.show_cells) loaded.error() = WithoutCells(loaded.error());
  }

  std::vector<Result<Value>> answers(queries.size());
  ParallelFor(queries.size(), options.threads, [&](std::size_t index) {
    answers[index] = checked[index].and_then([&](const CheckedQuery& query) -> Result<Value> {
      FIRELINE_TRY(loaded);
      FIRELINE_TRY(loader.CheckColumns(query.columns));
      return OnlyCell(duckdb, query.sql, options);
    });
  });
  FIRELINE_TRY(CheckNotStopped(options.stop));
  return answers;
}

}  // namespace fireline
