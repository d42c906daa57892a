#include "engines/local/rows/row_writing.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <utility>

#include <arrow/record_batch.h>

#include "core/error.h"
#include "engines/local/rows/parquet_part.h"
#include "engines/local/rows/shape_plan.h"

namespace fireline {
namespace {

constexpr std::int64_t kPartBytes = 32 << 20;
/// A chunk that does not know its rows may hold its text, and be far larger than on disk.
constexpr int kMostUncountedChunks = 16;

/// Consecutive chunks that go into one file of each output.
class SourcePart final : public Chunk {
 public:
  explicit SourcePart(std::size_t number) : number_(number) {}

  void Add(std::unique_ptr<Chunk> chunk) {
    bytes_ += chunk->bytes();
    if (!chunk->rows()) ++uncounted_;
    chunks_.push_back(std::move(chunk));
  }

  [[nodiscard]] bool full() const {
    return bytes_ >= kPartBytes || uncounted_ >= kMostUncountedChunks;
  }
  [[nodiscard]] bool empty() const { return chunks_.empty(); }
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::size_t file() const override { return chunks_.front()->file(); }
  [[nodiscard]] std::int64_t bytes() const override { return bytes_; }

  Status Read(std::span<const ColumnRequest> requests, const BatchSink& sink) override {
    for (const auto& chunk : chunks_) FIRELINE_TRY(chunk->Read(requests, sink));
    return {};
  }

 private:
  std::size_t number_;
  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::int64_t bytes_ = 0;
  int uncounted_ = 0;
};

class PartScan final : public TableScan {
 public:
  explicit PartScan(std::unique_ptr<TableScan> inner) : inner_(std::move(inner)) {}

  Result<std::unique_ptr<Chunk>> Next() override {
    auto part = std::make_unique<SourcePart>(parts_++);
    while (!part->full()) {
      std::unique_ptr<Chunk> chunk = FIRELINE_TRY(inner_->Next());
      if (!chunk) break;
      part->Add(std::move(chunk));
    }
    if (part->empty()) return nullptr;
    return part;
  }

 private:
  std::unique_ptr<TableScan> inner_;
  std::size_t parts_ = 0;
};

bool SelectsNothing(const RowOutput& output) {
  const ExprPtr& filter = output.filter;
  return filter && filter->kind == Expr::Kind::kLiteral && filter->literal != Value::Boolean(true);
}

}  // namespace

Result<std::vector<std::int64_t>> WriteOutputs(MarkedTable& table, const ScanOptions& options,
                                               std::span<const RowOutput> outputs, bool overwrite,
                                               const std::function<Status()>& approve) {
  const auto plan = FIRELINE_TRY(ShapePlan::Make(table, outputs));
  std::vector<std::unique_ptr<StagedFolder>> folders;
  for (const RowOutput& output : outputs)
    folders.push_back(FIRELINE_TRY(StagedFolder::Begin(output.folder, overwrite)));

  std::vector<std::atomic<std::int64_t>> written(outputs.size());
  const auto write_part = [&](Chunk& part) -> Result<Answers> {
    std::deque<ParquetPart> files;
    for (std::size_t i = 0; i < outputs.size(); ++i)
      files.emplace_back(*folders[i], static_cast<SourcePart&>(part).number(), plan->SchemaOf(i));
    FIRELINE_TRY(part.Read(plan->requests(), [&](const Batch& batch) -> Status {
      FIRELINE_TRY(CheckNotStopped(options.stop));
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        const auto rows = FIRELINE_TRY(plan->Build(i, batch));
        if (!rows) continue;
        FIRELINE_TRY(files[i].Add(*rows));
        written[i] += rows->num_rows();
      }
      return {};
    }));
    for (ParquetPart& file : files) FIRELINE_TRY(file.Close());
    return Answers{};
  };
  if (!std::ranges::all_of(outputs, SelectsNothing)) {
    if (std::ranges::contains(plan->requests(), table.origin().row->column, &ColumnRequest::column))
      FIRELINE_TRY(table.CountRows());
    PartScan scan(table.StartScan(options.files));
    FIRELINE_TRY(
        MeasureChunks(scan, options, write_part, [](std::size_t, const Answers&) { return true; }));
  }

  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (written[i] == 0 && !outputs[i].columns.empty()) {
      ParquetPart only_schema(*folders[i], 0, plan->SchemaOf(i));
      FIRELINE_TRY(only_schema.Open());
      FIRELINE_TRY(only_schema.Close());
    }
  }
  FIRELINE_TRY(approve());
  for (const auto& folder : folders) FIRELINE_TRY(folder->Seal());
  for (const auto& folder : folders) FIRELINE_TRY(folder->Commit());
  return std::vector<std::int64_t>(std::from_range, written);
}

}  // namespace fireline
