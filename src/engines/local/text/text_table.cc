#include "engines/local/text/text_table.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "engines/local/incremental/file_memory.h"
#include "engines/local/text/text_columns.h"
#include "engines/local/text/text_scan.h"

namespace fireline::text {
namespace {

/// Reads every chunk, asking for no column. Of several errors it returns the first in the files.
Status DrainScan(TableScan& scan, int threads) {
  for (;;) {
    std::vector<std::unique_ptr<Chunk>> chunks;
    while (std::cmp_less(chunks.size(), 4 * threads)) {
      std::unique_ptr<Chunk> chunk = FIRELINE_TRY(scan.Next());
      if (!chunk) break;
      chunks.push_back(std::move(chunk));
    }
    if (chunks.empty()) return scan.Finish();
    std::vector<Status> outcomes(chunks.size());
    ParallelFor(chunks.size(), threads, [&](std::size_t i) {
      outcomes[i] = chunks[i]->Read({}, [](const Batch&) { return Status{}; });
    });
    for (const Status& outcome : outcomes) FIRELINE_TRY(outcome);
  }
}

class TextTable final : public Table {
 public:
  TextTable(std::unique_ptr<TextFormat> format, CellRules rules, const TableOptions& options,
            std::size_t block_bytes)
      : format_(std::move(format)),
        rules_(std::move(rules)),
        threads_(std::max(options.threads, 1)),
        show_cells_(options.show_cells),
        block_bytes_(block_bytes),
        memory_(options.memory) {}

  Status GuessSchema() {
    const std::optional<std::vector<std::string>> listed = format_->ListedColumns();
    if (listed) {
      for (const std::string& name : *listed) surveys_[name] = {};
    }
    FIRELINE_TRY(SurveyAllColumns(format_->FilesToSample(), /*sample_only=*/true));
    if (!listed && !RequirePinnedColumns()) {
      std::vector<std::size_t> files(format_->paths().size());
      std::ranges::iota(files, 0);
      FIRELINE_TRY(SurveyAllColumns(files, /*sample_only=*/false));
    }
    return RequirePinnedColumns();
  }

  [[nodiscard]] const Schema& schema() const override { return schema_; }

  [[nodiscard]] SourceFindings Findings() const override {
    SourceFindings findings{.read = rules_.read(),
                            .malformation = log_.Faults(format_->paths()),
                            .notes = log_.Remarks(format_->paths())};
    for (const std::size_t column : used_columns_) {
      const ColumnRemarks remarks = RemarksOn(column);
      remarks.AddSpellingTo(*findings.read);
      if (remarks.reading.doubt) findings.columns_in_doubt.push_back(remarks.name);
      for (std::string& note : remarks.Notes()) findings.notes.push_back(std::move(note));
    }
    return findings;
  }

  [[nodiscard]] std::string HowRead(std::size_t file) const override {
    return format_->HowRead(file);
  }

  std::unique_ptr<TableScan> StartScan(std::vector<std::size_t> files) override {
    TextScan::Plan plan{.columns = columns_,
                        .files = files,
                        .block_bytes = block_bytes_,
                        .memory = memory_,
                        .show_cells = show_cells_};
    plan.on_finish = [this, files = std::move(files)](const ScanReport& report) {
      return Revise(report, files);
    };
    return std::make_unique<TextScan>(*format_, rules_, std::move(plan));
  }

 private:
  [[nodiscard]] ColumnRemarks RemarksOn(std::size_t column) const {
    return {surveys_.names()[column], surveys_.at(column), columns_->readings[column], rules_,
            format_->paths(),         show_cells_};
  }

  [[nodiscard]] Status RequirePinnedColumns() const {
    // An empty file has no columns to mistake.
    if (schema_.columns.empty()) return {};
    for (const Field& pinned : rules_.read().types) {
      const Result<std::size_t> column = schema_.Require(pinned.name);
      if (!column) return UsageError("in the types to read: {}", column.error().message);
    }
    return {};
  }

  void Adopt(const ScanReport& report) {
    for (std::size_t i = 0; const std::string& name : report.surveys.names()) {
      surveys_[name] = report.surveys.at(i++);
    }
    log_ = report.log;
    columns_ = std::make_shared<TextColumns>(TextColumns::Choose(surveys_, rules_));
    schema_ = columns_->schema;
  }

  /// A scan that knows no column surveys every one that it meets.
  Status SurveyAllColumns(const std::vector<std::size_t>& files, bool sample_only) {
    const auto adopt = [this](const ScanReport& report) {
      Adopt(report);
      return Status{};
    };
    TextScan scan(*format_, rules_,
                  {.columns = std::make_shared<TextColumns>(),
                   .files = files,
                   .block_bytes = sample_only ? std::min(kSampleBytes, block_bytes_) : block_bytes_,
                   .first_blocks_only = sample_only,
                   .memory = memory_,
                   .show_cells = show_cells_,
                   .on_finish = adopt});
    for (const std::size_t file : files) {
      if (memory_ == nullptr) break;
      if (scan.Recall(file, {})) {
        scan.Skip(file);
      } else if (!sample_only) {
        memory_->Count(format_->paths()[file], true);
      }
    }
    FIRELINE_TRY(DrainScan(scan, threads_));
    if (!sample_only) fully_surveyed_ = files;
    return {};
  }

  Status Revise(const ScanReport& report, const std::vector<std::size_t>& files) {
    const std::shared_ptr<const TextColumns> before = columns_;
    Adopt(report);
    bool has_doubt = false;
    for (const std::string& name : report.surveys.names()) {
      const auto known = before->indices.find(name);
      if (known != before->indices.end()) used_columns_.insert(known->second);
      has_doubt = has_doubt || columns_->readings[columns_->indices.at(name)].doubt;
    }
    // Any cell of any other column may show how the file spells its dates and numbers.
    if (has_doubt && fully_surveyed_ != files) {
      FIRELINE_TRY(SurveyAllColumns(files, /*sample_only=*/false));
    }
    for (const std::size_t column : report.converted) {
      // After a change the caller asks again, and may then do with the text.
      const bool is_settled = schema_.columns[column] == before->schema.columns[column];
      if (is_settled && columns_->readings[column].doubt) {
        return UsageError("{}", RemarksOn(column).Doubt());
      }
    }
    return {};
  }

  std::unique_ptr<TextFormat> format_;
  CellRules rules_;
  int threads_;
  bool show_cells_;
  std::size_t block_bytes_;
  FileMemory* memory_;

  NamedSurveys surveys_;  ///< For each column, from the sample or the latest scan that read it.
  std::shared_ptr<const TextColumns> columns_;  ///< A scan keeps those that it started with.
  Schema schema_;                               ///< A copy whose address never changes.
  IncidentLog log_;
  std::set<std::size_t> used_columns_;  ///< Notes on the others would be noise.
  std::vector<std::size_t> fully_surveyed_;
};

}  // namespace

Result<std::unique_ptr<Table>> OpenTextTable(std::unique_ptr<TextFormat> format,
                                             const TableOptions& options, std::size_t block_bytes) {
  CellRules rules = FIRELINE_TRY(CellRules::Make(format->read()));
  auto table =
      std::make_unique<TextTable>(std::move(format), std::move(rules), options, block_bytes);
  FIRELINE_TRY(table->GuessSchema());
  return table;
}

}  // namespace fireline::text
