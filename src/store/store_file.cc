#include "store/store_file.h"

#include <filesystem>

#include "core/error.h"

namespace fireline {
namespace {

constexpr std::int64_t kApplicationId = 0x46'4C'69'6E;  // "FLin"

// The layout of SQLite's file header.
constexpr std::size_t kHeaderSize = 100;
constexpr std::size_t kUserVersionOffset = 60;
constexpr std::size_t kApplicationIdOffset = 68;

std::int64_t HeaderField(std::string_view header, std::size_t offset) {
  std::int64_t field = 0;
  for (const char byte : header.substr(offset, 4))
    field = (field << 8) | static_cast<unsigned char>(byte);
  return field;
}

Status CheckVersion(const std::string& path, std::int64_t version, std::int64_t current) {
  if (version <= current) return {};
  return SourceError(
      "the store {} has format version {}, and this Fireline knows versions up to {}; "
      "upgrade Fireline to use it",
      path, version, current);
}

/// Comes before any statement, as even reading lets SQLite replay a journal into the file.
Status CheckHeader(const sqlite::Database& database, std::int64_t current) {
  const std::string header = FIRELINE_TRY(database.FirstBytes(kHeaderSize));
  // SQLite takes a file of one byte for an empty one.
  std::error_code unknown;
  if (header.empty() && std::filesystem::file_size(database.path(), unknown) != 1) return {};
  if (header.size() < kHeaderSize || !header.starts_with("SQLite format 3") ||
      HeaderField(header, kApplicationIdOffset) != kApplicationId) {
    return SourceError("{} is not a Fireline store", database.path());
  }
  return CheckVersion(database.path(), HeaderField(header, kUserVersionOffset), current);
}

Result<std::int64_t> VersionOf(sqlite::Database& database) {
  return FIRELINE_TRY(database.Integer("PRAGMA user_version")).value_or(0);
}

Status Migrate(sqlite::Database& database, std::span<const std::string_view> migrations) {
  const std::int64_t current = std::ssize(migrations);
  if (FIRELINE_TRY(VersionOf(database)) == current) return {};
  return database.Write([&]() -> Status {
    // Another process may have migrated it while this one waited for the lock.
    const std::int64_t version = FIRELINE_TRY(VersionOf(database));
    FIRELINE_TRY(CheckVersion(database.path(), version, current));
    for (const std::string_view migration : migrations.subspan(version))
      FIRELINE_TRY(database.Script(std::string(migration)));
    return database.Script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                       kApplicationId, current));
  });
}

}  // namespace

Result<sqlite::Database> OpenStoreFile(const std::string& path, StoreAccess access,
                                       std::span<const std::string_view> migrations) {
  const bool create = access == StoreAccess::kCreate;
  std::error_code unknown;
  const std::filesystem::file_status file = std::filesystem::status(path, unknown);
  if (!create && file.type() == std::filesystem::file_type::not_found)
    return SourceError("there is no store {}; 'check --store' makes one", path);
  if (exists(file) && !is_regular_file(file))
    return SourceError("{} is not a file, so it cannot be a store", path);

  sqlite::Database database = FIRELINE_TRY(sqlite::Database::Open(path, create));
  FIRELINE_TRY(CheckHeader(database, std::ssize(migrations)));
  if (create && database.IsReadOnly()) return SourceError("the store {} is read-only", path);
  // EXTRA also syncs the journal's removal, which is the commit. Deleted examples are wiped.
  FIRELINE_TRY(database.Script(
      "PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON"));
  FIRELINE_TRY(Migrate(database, migrations));
  return database;
}

}  // namespace fireline
