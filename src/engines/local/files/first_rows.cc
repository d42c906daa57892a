#include "engines/local/files/first_rows.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.h"

namespace fireline {
namespace {

Batch HeadOf(const Batch& batch, std::size_t rows) {
  std::vector<std::uint32_t> first(rows);
  std::ranges::iota(first, 0U);
  Batch head{rows,
             {},
             batch.lines.first(std::min(rows, batch.lines.size())),
             batch.texts.first(std::min(rows, batch.texts.size()))};
  for (const Column& column : batch.columns) head.columns.push_back(column.Take(first));
  return head;
}

class FirstRowsScan final : public TableScan {
 public:
  FirstRowsScan(std::unique_ptr<TableScan> inner, std::size_t rows)
      : inner_(std::move(inner)), wanted_(rows) {}

  Result<std::unique_ptr<Chunk>> Next() override {
    if (std::exchange(started_, true)) return nullptr;
    std::unique_ptr<Chunk> first = FIRELINE_TRY(inner_->Next());
    if (!first) return nullptr;
    return std::make_unique<Whole>(*this, std::move(first));
  }

  Status Finish() override { return gave_up_ ? Status{} : inner_->Finish(); }

 private:
  class Whole final : public Chunk {
   public:
    Whole(FirstRowsScan& scan, std::unique_ptr<Chunk> first)
        : scan_(scan), file_(first->file()), first_(std::move(first)) {}

    [[nodiscard]] std::size_t file() const override { return file_; }
    [[nodiscard]] std::int64_t bytes() const override { return 0; }
    Status Read(std::span<const ColumnRequest> requests, const BatchSink& sink) override {
      return scan_.ReadFrom(std::move(first_), requests, sink);
    }

   private:
    FirstRowsScan& scan_;
    std::size_t file_;
    std::unique_ptr<Chunk> first_;
  };

  Status ReadFrom(std::unique_ptr<Chunk> chunk, std::span<const ColumnRequest> requests,
                  const Chunk::BatchSink& sink) {
    while (chunk) {
      gave_up_ = wanted_ == 0 && chunk->rows().has_value();
      if (gave_up_) break;
      FIRELINE_TRY(chunk->Read(requests, [&](const Batch& batch) -> Status {
        const std::size_t rows = std::min(wanted_, batch.rows);
        wanted_ -= rows;
        if (rows == 0) return {};
        return rows == batch.rows ? sink(batch) : sink(HeadOf(batch, rows));
      }));
      chunk = FIRELINE_TRY(inner_->Next());
    }
    return {};
  }

  std::unique_ptr<TableScan> inner_;
  std::size_t wanted_;
  bool started_ = false;
  bool gave_up_ = false;
};

class FirstRowsTable final : public Table {
 public:
  FirstRowsTable(std::unique_ptr<Table> inner, std::int64_t rows)
      : inner_(std::move(inner)), rows_(rows) {}

  [[nodiscard]] const Schema& schema() const override { return inner_->schema(); }
  [[nodiscard]] SourceFindings Findings() const override { return inner_->Findings(); }
  std::unique_ptr<TableScan> StartScan(std::vector<std::size_t> files) override {
    return std::make_unique<FirstRowsScan>(inner_->StartScan(std::move(files)), rows_);
  }

 private:
  std::unique_ptr<Table> inner_;
  std::int64_t rows_;
};

}  // namespace

std::unique_ptr<Table> KeepFirstRows(std::unique_ptr<Table> table, std::int64_t rows) {
  return std::make_unique<FirstRowsTable>(std::move(table), rows);
}

}  // namespace fireline
