#include "engines/local/duckdb/connection.h"

#include <array>
#include <ranges>
#include <utility>

// Arrow's declarations of the C interfaces must come first, or ADBC's partial copy hides them.
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>

#include <arrow-adbc/adbc.h>

#include "core/error.h"
#include "engines/arrow/arrow_status.h"
#include "engines/arrow/arrow_values.h"

namespace fireline {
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

template <class Handle, AdbcStatusCode (*kRelease)(Handle*, AdbcError*)>
struct AdbcHandle : Handle {
  AdbcHandle() : Handle{} {}
  AdbcHandle(const AdbcHandle&) = delete;
  AdbcHandle& operator=(const AdbcHandle&) = delete;
  ~AdbcHandle() {
    if (this->private_data != nullptr) kRelease(this, nullptr);
  }
};

using StatementHandle = AdbcHandle<AdbcStatement, AdbcStatementRelease>;

Result<DuckDbConnection::Rows> ReadAllRows(ArrowArrayStream& stream) {
  const auto reader = FIRELINE_TRY(FromArrow(arrow::ImportRecordBatchReader(&stream)));
  DuckDbConnection::Rows rows;
  while (const auto batch = FIRELINE_TRY(FromArrow(reader->Next()))) {
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
      std::vector<Value>& cells = rows.emplace_back();
      for (const auto& column : batch->columns()) cells.push_back(ValueFromArrow(*column, row));
    }
  }
  return rows;
}

std::string Enclose(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

}  // namespace

struct DuckDbConnection::Handles {
  AdbcHandle<AdbcDatabase, AdbcDatabaseRelease> database;
  AdbcHandle<AdbcConnection, AdbcConnectionRelease> connection;

  Status Connect() {
    FIRELINE_TRY(CallAdbc(AdbcDatabaseNew, &database));
    for (const auto& [key, value] : kDatabaseOptions) {
      FIRELINE_TRY(CallAdbc(AdbcDatabaseSetOption, &database, key, value));
    }
    FIRELINE_TRY(CallAdbc(AdbcDatabaseInit, &database));
    FIRELINE_TRY(CallAdbc(AdbcConnectionNew, &connection));
    return CallAdbc(AdbcConnectionInit, &connection, &database);
  }
};

DuckDbConnection::DuckDbConnection(std::unique_ptr<Handles> handles)
    : handles_(std::move(handles)) {}
DuckDbConnection::DuckDbConnection(DuckDbConnection&&) noexcept = default;
DuckDbConnection& DuckDbConnection::operator=(DuckDbConnection&&) noexcept = default;
DuckDbConnection::~DuckDbConnection() = default;

Result<DuckDbConnection> DuckDbConnection::Open() {
  auto handles = std::make_unique<Handles>();
  if (const Status connected = handles->Connect(); !connected) {
    return SourceError("cannot start DuckDB: {}", connected.error().message);
  }
  return DuckDbConnection(std::move(handles));
}

Result<DuckDbConnection::Rows> DuckDbConnection::Query(const std::string& sql) {
  StatementHandle statement;
  ArrowArrayStream stream = {};
  FIRELINE_TRY(CallAdbc(AdbcStatementNew, &handles_->connection, &statement));
  FIRELINE_TRY(CallAdbc(AdbcStatementSetSqlQuery, &statement, sql.c_str()));
  FIRELINE_TRY(CallAdbc(AdbcStatementExecuteQuery, &statement, &stream, nullptr));
  // Results are streamed, so the query can still fail here.
  Result<Rows> rows = ReadAllRows(stream);
  if (!rows) rows.error().kind = ErrorKind::kEvaluation;
  return rows;
}

Status DuckDbConnection::CreateTable(const std::string& name, ArrowArrayStream& rows) {
  StatementHandle statement;
  FIRELINE_TRY(CallAdbc(AdbcStatementNew, &handles_->connection, &statement));
  FIRELINE_TRY(CallAdbc(AdbcStatementBindStream, &statement, &rows));
  FIRELINE_TRY(
      CallAdbc(AdbcStatementSetOption, &statement, ADBC_INGEST_OPTION_TARGET_TABLE, name.c_str()));
  return CallAdbc(AdbcStatementExecuteQuery, &statement, nullptr, nullptr);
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
