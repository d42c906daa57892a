#include "store/stored_states.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <set>
#include <system_error>
#include <utility>

#include "core/error.h"

namespace fireline {
namespace {

constexpr std::string_view kStateEnding = ".state";
constexpr std::string_view kUnfinishedEnding = ".state-unfinished";

/// Beside the file itself, by whatever link it was named.
std::filesystem::path StateFolderOf(const sqlite::Database& database) {
  std::error_code unknown;
  const std::filesystem::path file = std::filesystem::canonical(database.path(), unknown);
  return (unknown ? database.path() : file.string()) + ".states";
}

std::unexpected<Error> StateFileError(std::string_view verb, const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  return SourceError("cannot {} {}: {}", verb, path.string(), cause);
}

Status SyncToDisk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return StateFileError("write", path);
  Status synced = fsync(descriptor) == 0 ? Status() : StateFileError("write", path);
  close(descriptor);
  return synced;
}

Status WriteStateFile(const std::filesystem::path& stem, std::string_view bytes, bool is_durable) {
  const std::string path = fmt::format("{}{}", stem.string(), kStateEnding);
  const std::string unfinished = fmt::format("{}{}", stem.string(), kUnfinishedEnding);
  std::ofstream file(unfinished, std::ios::binary);
  file.write(bytes.data(), std::ssize(bytes));
  file.close();
  if (!file) return StateFileError("write", path);
  if (is_durable) FIRELINE_TRY(SyncToDisk(unfinished));
  if (std::rename(unfinished.c_str(), path.c_str()) != 0) return StateFileError("write", path);
  return {};
}

}  // namespace

StoredStates::StoredStates(sqlite::Database& database, Kind kind, std::string dataset)
    : database_(database),
      kind_(kind == Kind::kFile ? "file" : "partition"),
      is_durable_(kind == Kind::kPartition),
      dataset_(std::move(dataset)),
      folder_(StateFolderOf(database)) {}

Result<std::map<std::string, std::string>> StoredStates::Records() {
  std::map<std::string, std::string> records;
  FIRELINE_TRY(database_.Run("SELECT name, content FROM states WHERE dataset = ? AND kind = ?",
                             {std::string_view(dataset_), kind_},
                             [&](const sqlite::Row& row) -> Status {
                               records.emplace(row.Text(0), row.Text(1));
                               return {};
                             }));
  return records;
}

Result<std::string> StoredStates::Attachment(const std::string& name) const {
  const std::filesystem::path path = folder_ / fmt::format("{}{}", name, kStateEnding);
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return SourceError("cannot read {}: {}", path.string(), error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    return StateFileError("read", path);
  return bytes;
}

Status StoredStates::Apply(const Changes& changes) {
  const std::string_view dataset = dataset_;
  const auto forget = [&](std::string_view name) {
    return database_.Run("DELETE FROM states WHERE dataset = ? AND kind = ? AND name = ?",
                         {dataset, kind_, name});
  };
  return database_.Write([&]() -> Status {
    if (!changes.attachments.empty()) {
      std::error_code error;
      std::filesystem::create_directory(folder_, error);
      if (error) return SourceError("cannot make {}: {}", folder_.string(), error.message());
      for (const auto& [name, bytes] : changes.attachments)
        FIRELINE_TRY(WriteStateFile(folder_ / name, bytes, is_durable_));
      if (is_durable_) FIRELINE_TRY(SyncToDisk(folder_));
    }
    for (const std::string& name : changes.forgotten) FIRELINE_TRY(forget(name));
    for (const auto& [name, content, attachments] : changes.records) {
      FIRELINE_TRY(forget(name));
      const std::optional<std::int64_t> id = FIRELINE_TRY(database_.Integer(
          "INSERT INTO states (dataset, kind, name, content) VALUES (?, ?, ?, ?) RETURNING id",
          {dataset, kind_, std::string_view(name), sqlite::Blob{content}}));
      for (const std::string_view attachment : attachments) {
        FIRELINE_TRY(database_.Run("INSERT OR IGNORE INTO state_files VALUES (?, ?)",
                                   {sqlite::OrNull(id), attachment}));
      }
    }
    return {};
  });
}

Status SweepStateFiles(sqlite::Database& database) {
  return database.Write([&]() -> Status {
    std::set<std::string> listed;
    FIRELINE_TRY(
        database.Run("SELECT name FROM state_files", {}, [&](const sqlite::Row& row) -> Status {
          listed.insert(row.Text(0));
          return {};
        }));
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(StateFolderOf(database), absent)) {
      const std::string ending = entry.path().extension();
      if (ending == kUnfinishedEnding ||
          (ending == kStateEnding && !listed.contains(entry.path().stem()))) {
        std::filesystem::remove(entry.path(), absent);
      }
    }
    return {};
  });
}

}  // namespace fireline
