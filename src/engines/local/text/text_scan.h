#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engines/local/table.h"
#include "engines/local/text/cells/survey.h"
#include "engines/local/text/text_columns.h"
#include "engines/local/text/text_format.h"

namespace fireline::text {

/// What reading some rows showed.
struct ScanReport {
  NamedSurveys surveys;  ///< Of the columns that were asked for, and of those the schema lacks.
  IncidentLog log;
  std::set<std::size_t> converted;  ///< The columns whose typed view was asked for.

  void Merge(const ScanReport& later);
};

/// A pass over text files. `Next` only cuts blocks; chunks split, convert and survey them.
class TextScan final : public TableScan {
 public:
  struct Plan {
    std::shared_ptr<const TextColumns> columns;
    std::vector<std::size_t> files;
    std::size_t block_bytes = 0;
    bool first_blocks_only = false;
    std::function<Status(const ScanReport&)> on_finish;
  };

  TextScan(const TextFormat& format, const CellRules& rules, Plan plan);

  Result<std::unique_ptr<Chunk>> Next() override;
  Status Finish() override;

 private:
  class TextChunk;

  /// Merges reports in file order, whatever the order in which chunks end.
  Status Submit(std::size_t chunk, ScanReport report);

  const TextFormat& format_;
  const CellRules& rules_;
  Plan plan_;

  std::size_t files_opened_ = 0;
  std::size_t chunks_made_ = 0;
  std::optional<BlockReader> reader_;
  IncidentLog above_rows_;

  std::mutex mutex_;
  ScanReport merged_;
  std::size_t chunks_merged_ = 0;
  std::map<std::size_t, ScanReport> waiting_;
};

}  // namespace fireline::text
