#include <algorithm>
#include <utility>

#include "core/error.h"
#include "engines/local/files/partitions.h"

namespace fireline {
namespace {

/// Which column of the files each column of the table is; the partition columns follow them.
struct PartitionLayout {
  Partitions partitions;
  std::vector<std::size_t> stored;
  Schema schema;

  void Follow(const Schema& of_files) {
    stored.clear();
    schema.columns.clear();
    for (std::size_t i = 0; i < of_files.columns.size(); ++i) {
      if (partitions.schema.Find(of_files.columns[i].name)) continue;
      stored.push_back(i);
      schema.columns.push_back(of_files.columns[i]);
    }
    schema.columns.append_range(partitions.schema.columns);
  }
};

class PartitionedChunk final : public Chunk {
 public:
  PartitionedChunk(std::unique_ptr<Chunk> inner, const PartitionLayout& layout)
      : inner_(std::move(inner)), layout_(layout) {}

  [[nodiscard]] std::size_t file() const override { return inner_->file(); }
  [[nodiscard]] std::int64_t bytes() const override { return inner_->bytes(); }
  [[nodiscard]] std::optional<std::int64_t> rows() const override { return inner_->rows(); }

  [[nodiscard]] ColumnFacts Facts(std::size_t column) const override {
    if (IsStored(column)) return inner_->Facts(layout_.stored[column]);
    const Value& value = PartitionValue(column);
    return value.is_null() ? ColumnFacts{rows()} : ColumnFacts{0, value, value};
  }

  Status Read(std::span<const ColumnRequest> requests, const BatchSink& sink) override {
    std::vector<ColumnRequest> stored;
    std::vector<Column> constants(requests.size());
    for (std::size_t i = 0; i < requests.size(); ++i) {
      const std::size_t column = requests[i].column;
      if (IsStored(column)) {
        stored.emplace_back(requests[i]).column = layout_.stored[column];
      } else {
        constants[i] = Column::Constant(PartitionValue(column), kBatchRows);
      }
    }
    return inner_->Read(stored, [&](const Batch& read) {
      Batch batch{read.rows, constants, read.lines, read.texts};
      auto next = read.columns.begin();
      for (std::size_t i = 0; i < requests.size(); ++i) {
        if (IsStored(requests[i].column)) batch.columns[i] = *next++;
        batch.columns[i].rows = read.rows;
      }
      return sink(batch);
    });
  }

 private:
  [[nodiscard]] bool IsStored(std::size_t column) const { return column < layout_.stored.size(); }
  [[nodiscard]] const Value& PartitionValue(std::size_t column) const {
    return layout_.partitions.values[file()][column - layout_.stored.size()];
  }

  std::unique_ptr<Chunk> inner_;
  const PartitionLayout& layout_;
};

class PartitionedScan final : public TableScan {
 public:
  PartitionedScan(Table& table, std::vector<std::size_t> files, PartitionLayout& layout)
      : table_(table), inner_(table.StartScan(std::move(files))), layout_(layout) {}

  bool Recall(std::size_t file, std::span<const ColumnRequest> requests) override {
    std::vector<ColumnRequest> stored;
    for (const ColumnRequest& request : requests) {
      if (request.column < layout_.stored.size())
        stored.emplace_back(request).column = layout_.stored[request.column];
    }
    return inner_->Recall(file, stored);
  }

  void Skip(std::size_t file) override { inner_->Skip(file); }

  Result<std::unique_ptr<Chunk>> Next() override {
    std::unique_ptr<Chunk> chunk = FIRELINE_TRY(inner_->Next());
    if (!chunk) return nullptr;
    return std::make_unique<PartitionedChunk>(std::move(chunk), layout_);
  }

  Status Finish() override {
    FIRELINE_TRY(inner_->Finish());
    layout_.Follow(table_.schema());
    return {};
  }

 private:
  Table& table_;
  std::unique_ptr<TableScan> inner_;
  PartitionLayout& layout_;
};

class PartitionedTable final : public Table {
 public:
  PartitionedTable(std::unique_ptr<Table> inner, Partitions partitions)
      : inner_(std::move(inner)), layout_{std::move(partitions)} {
    layout_.Follow(inner_->schema());
  }

  [[nodiscard]] const Schema& schema() const override { return layout_.schema; }
  [[nodiscard]] SourceFindings Findings() const override { return inner_->Findings(); }
  [[nodiscard]] std::string HowRead(std::size_t file) const override {
    // A folder of another file can hide one of this file's columns.
    std::string how = inner_->HowRead(file);
    for (const SchemaColumn& column : layout_.partitions.schema.columns) how += '/' + column.name;
    return how;
  }
  Result<ArrowType> StoredType(std::size_t column) override {
    return column < layout_.stored.size() ? inner_->StoredType(layout_.stored[column]) : nullptr;
  }
  std::unique_ptr<TableScan> StartScan(std::vector<std::size_t> files) override {
    return std::make_unique<PartitionedScan>(*inner_, std::move(files), layout_);
  }

 private:
  std::unique_ptr<Table> inner_;
  PartitionLayout layout_;
};

}  // namespace

std::unique_ptr<Table> AddPartitionColumns(std::unique_ptr<Table> table, Partitions partitions) {
  if (partitions.schema.columns.empty()) return table;
  return std::make_unique<PartitionedTable>(std::move(table), std::move(partitions));
}

}  // namespace fireline
