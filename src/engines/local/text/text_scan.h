#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engines/local/table.h"
#include "engines/local/text/cells/survey.h"
#include "engines/local/text/text_columns.h"
#include "engines/local/text/text_format.h"
#include "metrics/bytes/bytes.h"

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
    FileMemory* memory = nullptr;
    bool show_cells = true;
    std::function<Status(const ScanReport&)> on_finish;
  };

  TextScan(const TextFormat& format, const CellRules& rules, Plan plan);

  bool Recall(std::size_t file, std::span<const ColumnRequest> requests) override;
  void Skip(std::size_t file) override { std::erase(plan_.files, file); }
  Result<std::unique_ptr<Chunk>> Next() override;
  Status Finish() override;

 private:
  class TextChunk;

  /// What one file adds to a scan's report, in a scan that remembers.
  struct FileReport {
    ScanReport rows;
    IncidentLog above_rows;
    bool has_blocks = false;
    /// The table's columns at the time. A file that does not list its own was surveyed for others.
    std::vector<std::string> known_columns;
    Digest question{};
    bool is_recalled = false;

    static void Fields(auto& self, auto& visit) {
      visit(self.rows.surveys, self.rows.log, self.above_rows, self.has_blocks, self.known_columns);
    }
  };

  /// Null unless the file is being read in order to be remembered.
  FileReport* FreshReport(std::size_t file);
  void Take(std::size_t file, const ScanReport& report);
  void Remember(std::size_t file, FileReport report);

  /// Merges reports in file order, whatever the order in which chunks end.
  Status Submit(std::size_t chunk, std::size_t file, ScanReport report);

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
  std::map<std::size_t, std::pair<std::size_t, ScanReport>> waiting_;  ///< With their files.
  std::map<std::size_t, FileReport> by_file_;  ///< The files for which `Recall` was called.
};

}  // namespace fireline::text
