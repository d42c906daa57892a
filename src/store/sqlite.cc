#include "store/sqlite.h"

#include <sqlite3.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "core/error.h"

namespace fireline::sqlite {
namespace {

constexpr int kLockWaitMillis = 60'000;

struct Binder {
  sqlite3_stmt* statement;
  int index;

  /// A null pointer would be bound as null, not as empty.
  static const char* Start(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

  int operator()(std::nullptr_t) const { return sqlite3_bind_null(statement, index); }
  int operator()(std::int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
  int operator()(double value) const { return sqlite3_bind_double(statement, index, value); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, Start(text), text.size(), nullptr, SQLITE_UTF8);
  }
  int operator()(Blob blob) const {
    return sqlite3_bind_blob64(statement, index, Start(blob.bytes), blob.bytes.size(), nullptr);
  }
};

/// A statement that is left half-read would hold its lock.
struct Rewind {
  void operator()(sqlite3_stmt* statement) const {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
  }
};

}  // namespace

bool Row::IsNull(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Row::Integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::optional<std::int64_t> Row::IntegerIfAny(int column) const {
  return IsNull(column) ? std::nullopt : std::optional(Integer(column));
}

std::string Row::Text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {bytes, bytes + sqlite3_column_bytes(statement_, column)};
}

void Database::Release::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
void Database::Release::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Result<Database> Database::Open(const std::string& path, bool create) {
  // Behind `./`, neither `:memory:` nor `file:x` is more than a file's name.
  const std::filesystem::path file = std::filesystem::path(".") / path;
  sqlite3* connection = nullptr;
  const int code =
      sqlite3_open_v2(file.c_str(), &connection,
                      SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  Database database;
  database.path_ = path;
  database.connection_.reset(connection);
  if (code != SQLITE_OK) return database.Failure(code);
  sqlite3_busy_timeout(connection, kLockWaitMillis);
  return database;
}

bool Database::IsReadOnly() const { return sqlite3_db_readonly(connection_.get(), "main") == 1; }

Result<std::string> Database::FirstBytes(std::size_t most) const {
  // Closing a descriptor of our own would drop the locks of this process's other connections.
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&file));
  sqlite3_int64 size = 0;
  int code = file->pMethods->xFileSize(file, &size);
  std::string bytes(std::min<std::size_t>(most, size), '\0');
  if (code == SQLITE_OK && !bytes.empty())
    code = file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), 0);
  if (code == SQLITE_IOERR_SHORT_READ) return "";  // Its creation has just been rolled back.
  if (code != SQLITE_OK) return Failure(code);
  return bytes;
}

Status Database::Script(const std::string& sql) {
  const int code = sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr);
  return code == SQLITE_OK ? Status() : Failure(code);
}

Result<sqlite3_stmt*> Database::Prepared(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end())
    return found->second.get();
  sqlite3_stmt* statement = nullptr;
  const int code = sqlite3_prepare_v3(connection_.get(), sql.data(), static_cast<int>(sql.size()),
                                      SQLITE_PREPARE_PERSISTENT, &statement, nullptr);
  if (code != SQLITE_OK) return Failure(code);
  statements_[std::string(sql)].reset(statement);
  return statement;
}

Status Database::Run(std::string_view sql, const Arguments& arguments, const Visitor& visit) {
  const std::unique_ptr<sqlite3_stmt, Rewind> statement(FIRELINE_TRY(Prepared(sql)));
  for (int index = 1; const Argument& argument : arguments) {
    const int code = std::visit(Binder{statement.get(), index++}, argument);
    if (code != SQLITE_OK) return Failure(code);
  }
  for (int code = 0; (code = sqlite3_step(statement.get())) != SQLITE_DONE;) {
    if (code != SQLITE_ROW) return Failure(code);
    if (visit) FIRELINE_TRY(visit(Row(statement.get())));
  }
  return {};
}

Result<std::optional<std::int64_t>> Database::Integer(std::string_view sql,
                                                      const Arguments& arguments) {
  std::optional<std::int64_t> first;
  FIRELINE_TRY(Run(sql, arguments, [&](const Row& row) -> Status {
    if (!first) first = row.IntegerIfAny(0);
    return {};
  }));
  return first;
}

// A writer takes its lock at once: one that read first could only give up, not wait.
Status Database::Write(const std::function<Status()>& work) {
  return Transact("BEGIN IMMEDIATE", work);
}

Status Database::Read(const std::function<Status()>& work) { return Transact("BEGIN", work); }

Status Database::Transact(const char* begin, const std::function<Status()>& work) {
  const bool nested = sqlite3_get_autocommit(connection_.get()) == 0;
  FIRELINE_TRY(Script(nested ? "SAVEPOINT nested" : begin));
  const auto undo = [nested](sqlite3* connection) {
    sqlite3_exec(connection, nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK", nullptr,
                 nullptr, nullptr);
  };
  std::unique_ptr<sqlite3, decltype(undo)> unfinished(connection_.get(), undo);
  FIRELINE_TRY(work());
  FIRELINE_TRY(Script(nested ? "RELEASE nested" : "COMMIT"));
  std::ignore = unfinished.release();
  return {};
}

std::unexpected<Error> Database::Failure(int code) const {
  std::string cause = sqlite3_errmsg(connection_.get());
  const int system_error = sqlite3_system_errno(connection_.get());
  if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system_error != 0)
    cause += fmt::format(" ({})", std::generic_category().message(system_error));
  return std::unexpected(Error{ErrorKind::kSource, fmt::format("the store {}: {}", path_, cause),
                               code == SQLITE_BUSY});
}

}  // namespace fireline::sqlite
