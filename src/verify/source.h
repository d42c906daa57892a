#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engines/dataset.h"
#include "engines/sql/session.h"
#include "fireline/source_options.h"

namespace fireline {

class FileMemory;

/// A source that is ready for questions, on any engine.
struct Source {
  std::string name;    ///< As it was given, or its query.
  std::string engine;  ///< `local`, `spark` or `trino`; never the URL, which may hold a secret.
  ExprPtr where;       ///< Unbound; null for every row.
  std::int64_t now = 0;
  std::unique_ptr<SqlSession> session;  ///< Null on the local engine.
  std::unique_ptr<Dataset> dataset;     ///< Declared last, since it uses the session.
};

/// What the work at hand adds to the user's options.
struct SourceUse {
  ReadOptions read;         ///< A suite's settings, which the options override.
  bool shows_cells = true;  ///< Whether messages may quote a cell.
  /// If set, a server's queries go here and are not run.
  std::vector<std::string>* dry_run = nullptr;
  /// A suite's own source, for when the options name none.
  std::string plan;
  std::string plan_name;
  FileMemory* file_memory = nullptr;      ///< If set, local files are read incrementally.
  bool marks_rows = false;                ///< Whether `Dataset::Mark` will be called.
  std::optional<std::int64_t> row_limit;  ///< Of local files, only so many rows count.
};

/// The options' file, folder or glob; empty for a table or a query.
std::string PathOf(const Source& source, const SourceOptions& options);

/// As `Report::location`.
std::string LocationOf(const Source& source, const SourceOptions& options);

Result<Source> OpenSource(const SourceOptions& options, const SourceUse& use = {});

}  // namespace fireline
