#include "engines/local/rows/marked_table.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "engines/local/scan/hashing.h"
#include "engines/local/scan/row_selection.h"

namespace fireline {
namespace {

/// An empty text is null.
Column ColumnOfTexts(std::span<const RowText> rows, std::string_view RowText::* member) {
  Column column = Column::Allocate(TypeId::kString, rows.size());
  std::ranges::transform(rows, column.MutableValues<std::string_view>().begin(), member);
  std::ranges::transform(rows, column.AllocateValid().begin(),
                         [&](const RowText& row) { return !(row.*member).empty(); });
  return column;
}

/// The flags of a batch that starts `offset` rows into a chunk.
Result<Column> ColumnOfFlags(const RowFlags& found, std::size_t chunk, std::size_t offset,
                             std::size_t rows) {
  if (chunk >= found.chunk_starts.size() ||
      found.chunk_starts[chunk] + offset + rows > found.flags.size()) {
    return SourceError("the source changed while it was being read");
  }
  Column column = Column::Allocate(TypeId::kBoolean, rows);
  std::size_t position = found.chunk_starts[chunk] + offset;
  for (std::uint8_t& flag : column.MutableValues<std::uint8_t>()) flag = found.flags[position++];
  return column;
}

}  // namespace

class MarkedTable::MarkedChunk final : public Chunk {
 public:
  MarkedChunk(const MarkedTable& table, std::unique_ptr<Chunk> inner, std::size_t number,
              std::int64_t rows_before)
      : table_(table), inner_(std::move(inner)), number_(number), rows_before_(rows_before) {}

  [[nodiscard]] std::size_t file() const override { return inner_->file(); }
  [[nodiscard]] std::int64_t bytes() const override { return inner_->bytes(); }
  [[nodiscard]] std::optional<std::int64_t> rows() const override { return inner_->rows(); }
  [[nodiscard]] ColumnFacts Facts(std::size_t column) const override {
    return column < table_.own_columns_ ? inner_->Facts(column) : ColumnFacts{};
  }

  Status Read(std::span<const ColumnRequest> requests, const BatchSink& sink) override {
    std::vector<ColumnRequest> own;
    for (const ColumnRequest& request : requests) {
      if (request.column < table_.own_columns_) own.push_back(request);
    }
    for (const ColumnRequest& request : requests) {
      const CompiledMark* mark = MarkAt(request.column);
      if (mark == nullptr) continue;
      for (const ColumnRequest& input : mark->inputs) {
        if (!std::ranges::contains(own, input)) own.push_back(input);
      }
    }
    Evaluator evaluator(table_.program_, own);
    std::size_t rows_read = 0;
    return inner_->Read(own, [&](const Batch& read) -> Status {
      evaluator.SetBatch(read);
      Batch batch{.rows = read.rows, .lines = read.lines, .texts = read.texts};
      auto next_own = read.columns.begin();
      for (const ColumnRequest& request : requests) {
        if (request.column < table_.own_columns_) {
          batch.columns.push_back(*next_own++);
        } else if (const CompiledMark* mark = MarkAt(request.column)) {
          batch.columns.push_back(FIRELINE_TRY(
              mark->mark.rows ? ColumnOfFlags(*mark->mark.rows, number_, rows_read, read.rows)
                              : Marked(*mark, evaluator, read.rows)));
        } else {
          batch.columns.push_back(Origin(request.column, read, rows_before_ + rows_read));
        }
      }
      rows_read += read.rows;
      return sink(batch);
    });
  }

 private:
  [[nodiscard]] const CompiledMark* MarkAt(std::size_t column) const {
    const std::size_t index = column - table_.own_columns_;
    return column >= table_.own_columns_ && index < table_.marks_.size() ? &table_.marks_[index]
                                                                         : nullptr;
  }

  static Result<Column> Marked(const CompiledMark& compiled, Evaluator& evaluator,
                               std::size_t rows) {
    if (compiled.filter && compiled.key.empty()) {
      // A test of failure is seldom null, and is then the mark as it is.
      Column fails = FIRELINE_TRY(evaluator.Evaluate(*compiled.filter))->Flat();
      if (!fails.valid) return fails;
    }
    RowSelection kept = compiled.filter
                            ? RowSelection(*FIRELINE_TRY(evaluator.Evaluate(*compiled.filter)))
                            : RowSelection(rows);
    std::vector<Column> key;
    for (const Program::Slot slot : compiled.key)
      key.push_back(kept.Apply(*FIRELINE_TRY(evaluator.Evaluate(slot))));
    const std::vector<Key> keys = key.empty() ? std::vector<Key>() : KeysOf(key);
    const KeyIndex* listed = compiled.mark.keys.get();
    const bool marks_listed = compiled.mark.measure.kind == Measure::Kind::kKeyCounts;

    Column column = Column::Allocate(TypeId::kBoolean, rows);
    const std::span<std::uint8_t> flags = column.MutableValues<std::uint8_t>();
    std::ranges::fill(flags, 0);
    for (std::size_t i = 0; const std::uint32_t row : kept.Indices())
      flags[row] = key.empty() || listed->Find(keys[i++]).has_value() == marks_listed;
    return column;
  }

  [[nodiscard]] Column Origin(std::size_t index, const Batch& read,
                              std::int64_t rows_before) const {
    const RowOrigin& origin = table_.origin_;
    const auto is = [&](const ExprPtr& column) { return column && column->column == index; };
    if (is(origin.file))
      return Column::Constant(Value::String(table_.source_.files[file()].path), read.rows);
    if (is(origin.text)) return ColumnOfTexts(read.texts, &RowText::text);
    if (is(origin.fault)) return ColumnOfTexts(read.texts, &RowText::fault);
    Column numbers = Column::Allocate(TypeId::kBigint, read.rows);
    if (is(origin.line)) {
      std::ranges::copy(read.lines, numbers.MutableValues<std::int64_t>().begin());
    } else {
      std::ranges::iota(numbers.MutableValues<std::int64_t>(), rows_before + 1);
    }
    return numbers;
  }

  const MarkedTable& table_;
  std::unique_ptr<Chunk> inner_;
  std::size_t number_;  ///< In the scan.
  std::int64_t rows_before_;
};

class MarkedTable::MarkedScan final : public TableScan {
 public:
  MarkedScan(const MarkedTable& table, std::unique_ptr<TableScan> inner)
      : table_(table), inner_(std::move(inner)) {}

  Result<std::unique_ptr<Chunk>> Next() override {
    std::unique_ptr<Chunk> chunk = FIRELINE_TRY(inner_->Next());
    if (!chunk) return nullptr;
    if (std::exchange(file_, chunk->file()) != chunk->file()) rows_before_ = 0;
    const std::int64_t rows_before = rows_before_;
    if (chunks_ < table_.rows_by_chunk_.size()) rows_before_ += table_.rows_by_chunk_[chunks_];
    return std::make_unique<MarkedChunk>(table_, std::move(chunk), chunks_++, rows_before);
  }

 private:
  const MarkedTable& table_;
  std::unique_ptr<TableScan> inner_;
  std::size_t chunks_ = 0;
  std::size_t file_ = 0;
  std::int64_t rows_before_ = 0;
};

Result<std::unique_ptr<MarkedTable>> MarkedTable::Make(LocalSource& source,
                                                       std::vector<LocalMark> marks) {
  std::unique_ptr<MarkedTable> table(new MarkedTable(source));
  for (LocalMark& mark : marks) FIRELINE_TRY(table->Add(std::move(mark)));
  RowOrigin& origin = table->origin_;
  origin.file = AddColumn(table->schema_, TypeId::kString);
  origin.row = AddColumn(table->schema_, TypeId::kBigint);
  if (table->Findings().read) {
    origin.line = AddColumn(table->schema_, TypeId::kBigint);
    origin.text = AddColumn(table->schema_, TypeId::kString);
    origin.fault = AddColumn(table->schema_, TypeId::kString);
  }
  return table;
}

Status MarkedTable::Add(LocalMark mark) {
  CompiledMark compiled{std::move(mark)};
  const Measure& measure = compiled.mark.measure;
  if (measure.filter) compiled.filter = FIRELINE_TRY(program_.Add(measure.filter, compiled.inputs));
  for (const ExprPtr& arg : measure.args)
    compiled.key.push_back(FIRELINE_TRY(program_.Add(arg, compiled.inputs)));
  marks_.push_back(std::move(compiled));
  AddColumn(schema_, TypeId::kBoolean);
  return {};
}

Result<ArrowType> MarkedTable::StoredType(std::size_t column) {
  return column < own_columns_ ? source_.table->StoredType(column) : nullptr;
}

std::unique_ptr<TableScan> MarkedTable::StartScan(std::vector<std::size_t> files) {
  return std::make_unique<MarkedScan>(*this, source_.table->StartScan(std::move(files)));
}

Status MarkedTable::CountRows() {
  const ScanTask count{};
  const ScanPlan plan({&count, 1}, source_.scan);
  rows_by_chunk_.clear();
  return MeasureChunks(
      *source_.table->StartScan(source_.scan.files), source_.scan,
      [&](Chunk& chunk) { return plan.Measure(chunk, ""); },
      [&](std::size_t /*file*/, const Answers& answers) {
        const GroupedStates& states = *answers[0];
        rows_by_chunk_.push_back(
            states.empty() ? 0 : std::get<CountState>(states.begin()->second).rows);
        return true;
      });
}

}  // namespace fireline
