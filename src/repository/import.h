#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "fireline/connection_options.h"
#include "store/run_store.h"

namespace fireline::repository {

struct ImportOptions {
  std::string repository;  ///< A path, or `table:NAME`.
  std::string engine;      ///< The Spark that has the table.
  ConnectionOptions connection;
  std::stop_token stop;
  std::string store;
  ConnectionOptions store_connection;
  RunFilter filter;  ///< Its dataset is the one to fill, and the rest chooses runs.
};

struct ImportCounts {
  std::int64_t added = 0;
  std::int64_t refreshed = 0;  ///< Runs that an earlier import brought.
  std::int64_t kept = 0;       ///< Runs that the store has from a check, which tell more.
  std::int64_t unread = 0;     ///< Entries that were not understood.
};

/// Copies a repository's runs into a store, in one transaction.
Result<ImportCounts> Import(const ImportOptions& options);

}  // namespace fireline::repository
