#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "fireline/error.h"

struct sqlite3;
struct sqlite3_stmt;

namespace fireline::sqlite {

struct Blob {
  std::string_view bytes;
};

/// The value of a `?`. Text and blobs must last until the statement has run.
using Argument = std::variant<std::nullptr_t, std::int64_t, double, std::string_view, Blob>;
using Arguments = std::vector<Argument>;

template <class T>
Argument OrNull(const std::optional<T>& value) {
  return value ? Argument(*value) : nullptr;
}

/// A row of a result, valid only while it is being visited. Columns count from 0.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  [[nodiscard]] bool IsNull(int column) const;
  [[nodiscard]] std::int64_t Integer(int column) const;
  [[nodiscard]] std::optional<std::int64_t> IntegerIfAny(int column) const;
  /// Text or a blob; empty for null.
  [[nodiscard]] std::string Text(int column) const;

 private:
  sqlite3_stmt* statement_;
};

/// One connection to a database file, for one thread at a time. It waits for other processes'
/// locks. Errors are `kSource`, and name the file.
class Database {
 public:
  using Visitor = std::function<Status(const Row&)>;

  /// Reads and locks nothing yet. A file that cannot be written is opened for reading.
  static Result<Database> Open(const std::string& path, bool create);

  /// As it was given.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool IsReadOnly() const;
  /// The file's first bytes, read without the recovery that any statement may start.
  [[nodiscard]] Result<std::string> FirstBytes(std::size_t most) const;

  /// Runs statements that have no arguments.
  Status Script(const std::string& sql);
  /// Runs one statement, which stays prepared. `visit` must not run the same statement.
  Status Run(std::string_view sql, const Arguments& arguments = {}, const Visitor& visit = {});
  /// The first cell that a statement gives, if it gives one that is not null.
  Result<std::optional<std::int64_t>> Integer(std::string_view sql,
                                              const Arguments& arguments = {});

  /// Keeps all that `work` writes, on disk, or none of it. Transactions may nest.
  Status Write(const std::function<Status()>& work);
  /// Lets `work` see one state of the file, whatever others write meanwhile.
  Status Read(const std::function<Status()>& work);

 private:
  struct Release {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  Database() = default;
  [[nodiscard]] std::unexpected<Error> Failure(int code) const;
  Result<sqlite3_stmt*> Prepared(std::string_view sql);
  Status Transact(const char* begin, const std::function<Status()>& work);

  std::string path_;
  std::unique_ptr<sqlite3, Release> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Release>, std::less<>> statements_;
};

}  // namespace fireline::sqlite
