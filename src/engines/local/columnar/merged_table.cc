#include "engines/local/columnar/merged_table.h"

#include <atomic>
#include <exception>
#include <type_traits>
#include <utility>

#include <arrow/type.h>

#include "core/error.h"
#include "core/parallel.h"
#include "engines/arrow/arrow_status.h"
#include "engines/local/columnar/merged_schema.h"
#include "engines/local/columnar/widening.h"
#include "engines/local/incremental/file_memory.h"

namespace fireline {
namespace {

struct MergedTable final : Table {
  std::string format;
  std::vector<std::string> paths;
  FileOpener open;
  FileMemory* memory = nullptr;
  std::vector<std::vector<Field>> fields;
  std::vector<std::unique_ptr<ColumnarFile>> files;  ///< Null until opened.
  MergedSchema merged;
  std::vector<std::atomic<bool>> nanoseconds_cut;  ///< For each column.

  [[nodiscard]] const Schema& schema() const override { return merged.schema(); }
  [[nodiscard]] SourceFindings Findings() const override;
  Result<ArrowType> StoredType(std::size_t column) override;
  std::unique_ptr<TableScan> StartScan(std::vector<std::size_t> indices) override;

  /// Other files decide which column a name in another case belongs to.
  [[nodiscard]] std::string HowRead(std::size_t file) const override {
    std::string renamed;
    for (std::size_t column = 0; column < schema().columns.size(); ++column) {
      const std::string& name = schema().columns[column].name;
      const std::optional<std::size_t> field = merged.FieldOf(file, column);
      if (field && fields[file][*field].name != name) renamed += Seal(name);
    }
    return renamed;
  }

  Status Open(std::size_t file) {
    files[file] = FIRELINE_TRY(InFile(file, [&] { return open(paths[file]); }));
    return {};
  }

  /// A file whose fields came from the memory has not been opened yet.
  Status OpenIfRecalled(std::size_t file) {
    if (files[file]) return {};
    FIRELINE_TRY(Open(file));
    if (files[file]->fields() == fields[file]) return {};
    return SourceError("{} changed while it was being read", paths[file]);
  }

  /// The question to the memory of whether a column of a file loses nanoseconds.
  [[nodiscard]] Digest CutQuestion(std::size_t column) const {
    return DigestOf(std::string("nanoseconds"), schema().columns[column].name);
  }

  /// The one boundary at which a library's exceptions become errors.
  template <class Action>
  std::invoke_result_t<Action> InFile(std::size_t file, Action action) const {
    std::string cause;
    try {
      auto result = action();
      if (result) return result;
      cause = result.error().message;
    } catch (const std::exception& exception) {
      cause = FirstLineOf(exception.what());
    }
    return SourceError("cannot read {} as {}: {}", paths[file], format, cause);
  }
};

class SegmentChunk final : public Chunk {
 public:
  SegmentChunk(MergedTable& table, std::size_t file, std::size_t segment)
      : table_(table), source_(*table.files[file]), file_(file), segment_(segment) {}

  [[nodiscard]] std::size_t file() const override { return file_; }
  [[nodiscard]] std::int64_t bytes() const override { return source_.segments()[segment_].bytes; }
  [[nodiscard]] std::optional<std::int64_t> rows() const override {
    return source_.segments()[segment_].rows;
  }

  [[nodiscard]] ColumnFacts Facts(std::size_t column) const override {
    const std::optional<std::size_t> field = FieldOf(column);
    if (!field) return {.nulls = rows()};
    // Statistics that cannot be read prove nothing, and the rows may still be sound.
    ColumnFacts facts =
        table_.InFile(file_, [&] { return Result<ColumnFacts>(source_.Facts(segment_, *field)); })
            .value_or(ColumnFacts{});
    for (std::optional<Value>* extreme : {&facts.min, &facts.max}) {
      if (!*extreme || (*extreme)->type() == TypeOf(column)) continue;
      *extreme = Widen(Column::Constant(**extreme, 1), TypeOf(column)).At(0);
    }
    return facts;
  }

  Status Read(std::span<const ColumnRequest> requests, const BatchSink& sink) override {
    std::vector<FieldRead> reads;
    std::vector<std::size_t> positions;  // Of each read among the requests.
    std::vector<Column> absent(requests.size());
    for (std::size_t position = 0; position < requests.size(); ++position) {
      const std::size_t column = requests[position].column;
      if (const std::optional<std::size_t> field = FieldOf(column)) {
        reads.push_back({*field, requests[position].as_stored});
        positions.push_back(position);
      } else {
        absent[position] = Column::Constant(Value::Null(TypeOf(column)), kBatchRows);
      }
    }

    const auto reader =
        FIRELINE_TRY(table_.InFile(file_, [&] { return source_.Open(segment_, reads); }));
    Batch batch{.columns = std::move(absent)};
    while (true) {
      const Batch own = FIRELINE_TRY(table_.InFile(file_, [&] { return reader->Next(); }));
      if (own.rows == 0) break;
      batch.rows = own.rows;
      for (Column& column : batch.columns) column.rows = own.rows;
      for (std::size_t read = 0; read < reads.size(); ++read) {
        const std::size_t position = positions[read];
        batch.columns[position] = reads[read].as_stored
                                      ? own.columns[read]
                                      : Widen(own.columns[read], TypeOf(requests[position].column));
      }
      FIRELINE_TRY(sink(batch));
    }

    for (std::size_t read = 0; read < reads.size(); ++read) {
      if (!reads[read].nanoseconds_cut) continue;
      const std::size_t column = requests[positions[read]].column;
      table_.nanoseconds_cut[column] = true;
      if (table_.memory != nullptr &&
          !table_.memory->Holds(table_.paths[file_], table_.CutQuestion(column)))
        table_.memory->Remember(table_.paths[file_], table_.CutQuestion(column), Seal(true));
    }
    return {};
  }

 private:
  [[nodiscard]] std::optional<std::size_t> FieldOf(std::size_t column) const {
    return table_.merged.FieldOf(file_, column);
  }
  [[nodiscard]] const Type& TypeOf(std::size_t column) const {
    return table_.schema().columns[column].type;
  }

  MergedTable& table_;
  const ColumnarFile& source_;
  std::size_t file_;
  std::size_t segment_;
};

class SegmentScan final : public TableScan {
 public:
  SegmentScan(MergedTable& table, std::vector<std::size_t> files)
      : table_(table), files_(std::move(files)) {}

  bool Recall(std::size_t file, std::span<const ColumnRequest> requests) override {
    for (const ColumnRequest& request : requests) {
      const Type& type = table_.schema().columns[request.column].type;
      if (!type.IsNumeric() && type.id() != TypeId::kString &&
          table_.memory->Holds(table_.paths[file], table_.CutQuestion(request.column))) {
        table_.nanoseconds_cut[request.column] = true;
      }
    }
    return true;
  }

  void Skip(std::size_t file) override { std::erase(files_, file); }

  Result<std::unique_ptr<Chunk>> Next() override {
    for (; position_ < files_.size(); ++position_, segment_ = 0) {
      const std::size_t file = files_[position_];
      FIRELINE_TRY(table_.OpenIfRecalled(file));
      if (segment_ < table_.files[file]->segments().size()) {
        return std::make_unique<SegmentChunk>(table_, file, segment_++);
      }
    }
    return nullptr;
  }

 private:
  MergedTable& table_;
  std::vector<std::size_t> files_;
  std::size_t position_ = 0;
  std::size_t segment_ = 0;
};

SourceFindings MergedTable::Findings() const {
  SourceFindings findings{.notes = merged.Notes()};
  std::vector<std::string> cut;
  for (std::size_t column = 0; column < nanoseconds_cut.size(); ++column) {
    if (nanoseconds_cut[column]) cut.push_back(schema().columns[column].name);
  }
  if (!cut.empty()) {
    findings.notes.push_back(
        fmt::format("The nanoseconds of {} were cut to microseconds.", ListColumnNames(cut)));
  }
  return findings;
}

Result<ArrowType> MergedTable::StoredType(std::size_t column) {
  ArrowType common;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const std::optional<std::size_t> field = merged.FieldOf(file, column);
    if (!field) continue;
    FIRELINE_TRY(OpenIfRecalled(file));
    const ArrowType own = files[file]->StoredType(*field);
    if (common && !common->Equals(*own)) return nullptr;
    if (!common) common = own;
  }
  return common;
}

std::unique_ptr<TableScan> MergedTable::StartScan(std::vector<std::size_t> indices) {
  return std::make_unique<SegmentScan>(*this, std::move(indices));
}

}  // namespace

Result<std::unique_ptr<Table>> OpenMergedTable(std::vector<std::string> paths,
                                               std::string_view format, const TableOptions& options,
                                               const FileOpener& open) {
  auto table = std::make_unique<MergedTable>();
  table->format = format;
  table->paths = std::move(paths);
  table->open = open;
  table->memory = options.memory;
  table->files.resize(table->paths.size());

  const Digest question = DigestOf(std::string("fields"), table->format);
  std::vector<Result<std::vector<Field>>> found(table->paths.size());
  ParallelFor(found.size(), options.threads, [&](std::size_t file) {
    found[file] = RecallOrFind<std::vector<Field>>(
        options.memory, table->paths[file], question,
        [&] { return table->Open(file).transform([&] { return table->files[file]->fields(); }); });
  });
  for (std::size_t file = 0; file < found.size(); ++file) {
    table->fields.push_back(FIRELINE_TRY(std::move(found[file])));
    FIRELINE_TRY(table->merged.Add(table->paths[file], table->fields[file]));
  }
  table->nanoseconds_cut = std::vector<std::atomic<bool>>(table->schema().columns.size());
  return table;
}

}  // namespace fireline
