#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engines/local/files/listing.h"
#include "engines/local/scan/parallel_scan.h"
#include "engines/local/table.h"
#include "expr/parameters.h"

namespace fireline {

struct LocalOptions {
  TableOptions table;
  ExprPtr where;  ///< Unbound. Files in the partitions that it rules out are not read.
  std::int64_t now = 0;
  Parameters parameters;  ///< For whole queries.
  bool use_footers = true;
  ProgressCallback on_progress;
  std::stop_token stop;
  FileMemory* memory = nullptr;           ///< Set for an incremental run.
  bool will_mark = false;                 ///< Whether to keep what a later `Dataset::Mark` can use.
  std::optional<std::int64_t> row_limit;  ///< Only so many rows count. Not with `memory` or marks.
  std::shared_ptr<const ArrowData> data;  ///< If set, the source is only its name.
  std::shared_ptr<Overflow> overflow;
};

/// A file, folder or glob, opened as one table.
struct LocalSource {
  std::unique_ptr<Table> table;
  ScanOptions scan;
  std::vector<std::string> notes;
  bool is_pruned = false;         ///< Whether some files were left unopened.
  std::vector<SourceFile> files;  ///< The table's.

  /// With `open_all`, the files that `where` rules out still give their columns.
  static Result<LocalSource> Open(const std::string& source, const LocalOptions& options,
                                  bool open_all = false);

  [[nodiscard]] const Schema& schema() const { return table->schema(); }
};

}  // namespace fireline
