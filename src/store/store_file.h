#pragma once

#include <span>
#include <string>
#include <string_view>

#include "store/sqlite.h"

namespace fireline {

enum class StoreAccess {
  kExisting,  ///< The file must be there, and may be read-only.
  kCreate,    ///< It is made if it is missing, and must be writable.
};

/// The SQL that takes a store from each format version to the next. The first makes version 1
/// from nothing, so the current version is their number.
std::span<const std::string_view> StoreMigrations();

/// Opens a store, and brings it to the current version, in one transaction. A newer store, or
/// a file that is not a store, is refused and left as it is.
Result<sqlite::Database> OpenStoreFile(
    const std::string& path, StoreAccess access,
    std::span<const std::string_view> migrations = StoreMigrations());

}  // namespace fireline
