#include "engines/local/duckdb/connection.h"

#include <array>
#include <filesystem>
#include <random>
#include <ranges>
#include <utility>

// Arrow's declarations of the C interfaces must come first, or ADBC's partial copy hides them.
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <arrow-adbc/adbc.h>

#include "core/error.h"
#include "engines/arrow/arrow_status.h"
#include "engines/arrow/arrow_values.h"

namespace fireline {

/// Releases an object of ADBC, if it was ever made.
template <class Handle, AdbcStatusCode (*kRelease)(Handle*, AdbcError*)>
struct AdbcHandle : Handle {
  AdbcHandle() : Handle{} {}
  AdbcHandle(const AdbcHandle&) = delete;
  AdbcHandle& operator=(const AdbcHandle&) = delete;
  ~AdbcHandle() {
    if (this->private_data != nullptr) kRelease(this, nullptr);
  }
};

namespace {

/// The driver manager looks for the library in its own folder, so no environment is needed.
constexpr std::array<std::pair<const char*, const char*>, 5> kDatabaseOptions = {{
    {"driver", "libduckdb.so"},
    {"entrypoint", "duckdb_adbc_init"},
    {"autoinstall_known_extensions", "false"},
    {"autoload_known_extensions", "false"},
    {"temp_directory", ""},
}};

/// Calls a function of ADBC, whose last argument receives the error.
template <class Function, class... Args>
Status CallAdbc(Function function, Args... args) {
  AdbcError error = {};
  const AdbcStatusCode code = function(args..., &error);
  const std::string message = FirstLineOf(error.message != nullptr ? error.message : "");
  if (error.release != nullptr) error.release(&error);
  if (code == ADBC_STATUS_OK) return {};
  return EvaluationError("{}", message.empty() ? "DuckDB failed and gave no reason" : message);
}

using DatabaseHandle = AdbcHandle<AdbcDatabase, AdbcDatabaseRelease>;
using StatementHandle = AdbcHandle<AdbcStatement, AdbcStatementRelease>;

Result<std::shared_ptr<DatabaseHandle>> OpenDatabase() {
  auto database = std::make_shared<DatabaseHandle>();
  FIRELINE_TRY(CallAdbc(AdbcDatabaseNew, database.get()));
  for (const auto& [key, value] : kDatabaseOptions) {
    FIRELINE_TRY(CallAdbc(AdbcDatabaseSetOption, database.get(), key, value));
  }
  FIRELINE_TRY(CallAdbc(AdbcDatabaseInit, database.get()));
  return database;
}

/// Results are streamed, so the query can still fail while they are read.
template <class T>
Result<T> FromResultStream(arrow::Result<T> result) {
  if (!result.ok()) return EvaluationError("{}", FirstLineOf(result.status().message()));
  return std::move(result).ValueUnsafe();
}

Status DeliverRows(ArrowArrayStream& stream, const ResultSink& sink, const std::stop_token& stop) {
  auto imported = arrow::ImportRecordBatchReader(&stream);
  if (!imported.ok() && imported.status().message().empty())
    return EvaluationError("DuckDB cannot hand over some column; cast a VARIANT to VARCHAR");
  const auto reader = FIRELINE_TRY(FromResultStream(std::move(imported)));
  std::vector<ResultColumn> columns;
  for (const auto& field : reader->schema()->fields()) {
    const Type type = TypeFromArrow(*field->type());
    columns.push_back({field->name(), type, type.ToString()});
  }
  FIRELINE_TRY(sink.on_columns(columns));
  std::vector<Value> cells(columns.size());
  while (!stop.stop_requested()) {
    const auto batch = FIRELINE_TRY(FromResultStream(reader->Next()));
    if (!batch) break;
    const arrow::ArrayVector& arrays = batch->columns();
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = ValueFromArrow(*arrays[i], row);
      if (!FIRELINE_TRY(sink.on_row(cells))) return {};
    }
  }
  return {};
}

std::string Enclose(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

}  // namespace

struct DuckDbConnection::Handles {
  std::shared_ptr<DatabaseHandle> database;
  AdbcHandle<AdbcConnection, AdbcConnectionRelease> connection;

  static Result<DuckDbConnection> ConnectTo(std::shared_ptr<DatabaseHandle> database) {
    auto handles = std::make_unique<Handles>(std::move(database));
    FIRELINE_TRY(CallAdbc(AdbcConnectionNew, &handles->connection));
    FIRELINE_TRY(CallAdbc(AdbcConnectionInit, &handles->connection, handles->database.get()));
    return DuckDbConnection(std::move(handles));
  }
};

DuckDbConnection::DuckDbConnection(std::unique_ptr<Handles> handles)
    : handles_(std::move(handles)) {}
DuckDbConnection::DuckDbConnection(DuckDbConnection&&) noexcept = default;
DuckDbConnection& DuckDbConnection::operator=(DuckDbConnection&&) noexcept = default;
DuckDbConnection::~DuckDbConnection() = default;

Result<DuckDbConnection> DuckDbConnection::Open() {
  Result<DuckDbConnection> connection = OpenDatabase().and_then(Handles::ConnectTo);
  if (!connection) return SourceError("cannot start DuckDB: {}", connection.error().message);
  return connection;
}

Result<DuckDbConnection> DuckDbConnection::Connect() const {
  return Handles::ConnectTo(handles_->database);
}

Result<DuckDbConnection::Rows> DuckDbConnection::Query(const std::string& sql,
                                                       const std::stop_token& stop) {
  Rows rows;
  const auto keep = [&](std::span<const Value> row) -> Result<bool> {
    rows.emplace_back(row.begin(), row.end());
    return true;
  };
  FIRELINE_TRY(Stream(sql, {[](auto) { return Status{}; }, keep}, stop));
  return rows;
}

Status DuckDbConnection::Stream(const std::string& sql, const ResultSink& sink,
                                const std::stop_token& stop) {
  const std::stop_callback interrupt(
      stop, [this] { AdbcConnectionCancel(&handles_->connection, nullptr); });
  Status ran = [&]() -> Status {
    if (stop.stop_requested()) return {};
    StatementHandle statement;
    ArrowArrayStream stream = {};
    FIRELINE_TRY(CallAdbc(AdbcStatementNew, &handles_->connection, &statement));
    FIRELINE_TRY(CallAdbc(AdbcStatementSetSqlQuery, &statement, sql.c_str()));
    FIRELINE_TRY(CallAdbc(AdbcStatementExecuteQuery, &statement, &stream, nullptr));
    return DeliverRows(stream, sink, stop);
  }();
  FIRELINE_TRY(CheckNotStopped(stop));
  return ran;
}

Status DuckDbConnection::Append(const std::string& table, ArrowArrayStream& rows) {
  StatementHandle statement;
  FIRELINE_TRY(CallAdbc(AdbcStatementNew, &handles_->connection, &statement));
  FIRELINE_TRY(CallAdbc(AdbcStatementBindStream, &statement, &rows));
  FIRELINE_TRY(
      CallAdbc(AdbcStatementSetOption, &statement, ADBC_INGEST_OPTION_TARGET_TABLE, table.c_str()));
  FIRELINE_TRY(CallAdbc(AdbcStatementSetOption, &statement, ADBC_INGEST_OPTION_MODE,
                        ADBC_INGEST_OPTION_MODE_CREATE_APPEND));
  return CallAdbc(AdbcStatementExecuteQuery, &statement, nullptr, nullptr);
}

std::string SpillFolder() {
  std::error_code no_folder;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(no_folder);
  if (no_folder) return "";
  std::random_device random;
  return parent / fmt::format("fireline-sql-{:08x}{:08x}", random(), random());
}

std::string QuoteDuckDbString(std::string_view text) {
  // SQL travels as a C string, so a zero byte cannot stand in a literal.
  if (!text.contains('\0')) return Enclose(text, '\'');
  std::string joined = "concat(";
  for (const auto piece : std::views::split(text, '\0')) {
    if (piece.data() != text.data()) joined += ", chr(0), ";
    joined += Enclose(std::string_view(piece), '\'');
  }
  return joined + ")";
}

std::string QuoteDuckDbName(std::string_view name) { return Enclose(name, '"'); }

}  // namespace fireline
