#include "engines/local/rows/local_rows.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "engines/local/references.h"
#include "engines/local/rows/out_of_order.h"
#include "engines/local/rows/row_writing.h"
#include "engines/local/rows/staged_folder.h"
#include "engines/local/scan/row_selection.h"
#include "metrics/examples.h"

namespace fireline {
namespace {

/// Hands rows to a sink, a chunk after another.
class RowReader {
 public:
  RowReader(const RowQuery& query, const RowSink& sink)
      : query_(query), sink_(sink), matches_{.filter = query.filter}, proof_(matches_) {}

  Status Run(Table& table, const ScanOptions& options) {
    if (query_.filter) filter_ = FIRELINE_TRY(program_.Add(query_.filter, requests_));
    for (const ExprPtr& column : query_.columns)
      columns_.push_back(FIRELINE_TRY(program_.Add(column, requests_)));
    const std::unique_ptr<TableScan> scan = table.StartScan(options.files);
    while (rows_left_ > 0) {
      const std::unique_ptr<Chunk> chunk = FIRELINE_TRY(scan->Next());
      if (!chunk) break;
      if (options.use_footers && HasNoMatch(*chunk)) continue;
      Evaluator evaluator(program_, requests_);
      const Status read = chunk->Read(requests_, [&](const Batch& batch) -> Status {
        evaluator.SetBatch(batch);
        FIRELINE_TRY(HandOver(evaluator, batch.rows));
        if (rows_left_ > 0 && !options.stop.stop_requested()) return {};
        return Stopped();
      });
      if (rows_left_ > 0) FIRELINE_TRY(read);
    }
    return {};
  }

 private:
  [[nodiscard]] bool HasNoMatch(const Chunk& chunk) const {
    const std::optional<GroupedStates> proven = proof_.Answer(chunk);
    return proven && (proven->empty() || std::get<CountState>(proven->begin()->second).rows == 0);
  }

  Status HandOver(Evaluator& evaluator, std::size_t rows) {
    RowSelection kept =
        filter_ ? RowSelection(*FIRELINE_TRY(evaluator.Evaluate(*filter_))) : RowSelection(rows);
    std::vector<Value> cells(columns_.size());
    for (const std::uint32_t row : kept.Indices()) {
      for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i] = FIRELINE_TRY(evaluator.Evaluate(columns_[i]))->At(row);
      rows_left_ = FIRELINE_TRY(sink_(cells, 1)) ? rows_left_ - 1 : 0;
      if (rows_left_ == 0) break;
    }
    return {};
  }

  const RowQuery& query_;
  const RowSink& sink_;
  Measure matches_;
  FooterProof proof_;
  Program program_;
  std::optional<Program::Slot> filter_;
  std::vector<Program::Slot> columns_;
  std::vector<ColumnRequest> requests_;
  std::int64_t rows_left_ = query_.limit.value_or(INT64_MAX);
};

class LocalRows final : public MarkedRows {
 public:
  LocalRows(std::unique_ptr<MarkedTable> table, const ScanOptions& scan, const FileStamps& stamps)
      : table_(std::move(table)), scan_(scan), stamps_(stamps) {}

  [[nodiscard]] const Schema& schema() const override { return table_->schema(); }
  [[nodiscard]] const RowOrigin& origin() const override { return table_->origin(); }

  Result<Answers> Ask(std::span<const Measure> measures) override {
    std::vector<ScanTask> tasks;
    for (const Measure& measure : measures) tasks.push_back({measure});
    Answers answers = FIRELINE_TRY(RunScan(*table_, tasks, scan_));
    SettleAnswers(answers, scan_.threads);
    return answers;
  }

  Status Read(const RowQuery& query, const RowSink& sink) override {
    return RowReader(query, sink).Run(*table_, scan_);
  }

  Result<std::vector<std::int64_t>> Write(std::span<const RowOutput> outputs,
                                          bool overwrite) override {
    return WriteOutputs(*table_, scan_, outputs, overwrite,
                        [&] { return stamps_.CheckUnchanged(); });
  }

 private:
  std::unique_ptr<MarkedTable> table_;
  const ScanOptions& scan_;
  const FileStamps& stamps_;
};

/// Gives their keys to the marks of repeats that have none, from one scan.
Status CountKeys(LocalSource& source, std::vector<LocalMark>& marks) {
  std::vector<ScanTask> tasks;
  std::vector<LocalMark*> waiting;
  for (LocalMark& mark : marks) {
    if (mark.measure.kind != Measure::Kind::kKeyCounts || mark.keys) continue;
    tasks.push_back({mark.measure});
    waiting.push_back(&mark);
  }
  if (tasks.empty()) return {};
  Answers answers = FIRELINE_TRY(RunScan(*source.table, tasks, source.scan));
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    const GroupedStates states = FIRELINE_TRY(std::move(answers[i]));
    waiting[i]->keys = std::make_shared<const KeyIndex>(
        states.empty() ? KeyIndex()
                       : std::get<KeyCountsState>(states.begin()->second).KeysWithCount(2));
  }
  return {};
}

}  // namespace

FileStamps::FileStamps(std::span<const SourceFile> files) {
  for (const SourceFile& file : files) stamps_.emplace_back(file.path, StampOf(file.path));
}

FileStamps::Stamp FileStamps::StampOf(const std::string& path) {
  std::error_code gone;
  return {std::filesystem::file_size(path, gone), std::filesystem::last_write_time(path, gone)};
}

Status FileStamps::CheckUnchanged() const {
  for (const auto& [path, stamp] : stamps_) {
    if (StampOf(path) != stamp)
      return SourceError("{} changed while it was being read, so no rows were written", path);
  }
  return {};
}

Result<std::unique_ptr<MarkedRows>> MarkLocalRows(LocalSource& source, const TableOptions& options,
                                                  std::span<const Measure> marks,
                                                  const RepeatedKeys& known,
                                                  const FileStamps& stamps) {
  std::vector<LocalMark> prepared;
  for (const Measure& mark : marks) {
    if (mark.kind == Measure::Kind::kNeighbours) {
      prepared.push_back({.rows = FIRELINE_TRY(FindRowsOutOfOrder(source, mark))});
      continue;
    }
    Measure measure = WithoutExamples(mark);
    std::shared_ptr<const KeyIndex> keys;
    if (measure.kind == Measure::Kind::kLookup) {
      ReferenceKeys read =
          FIRELINE_TRY(ReadReference(measure, source.schema(), Measure::Kind::kKeyCounts, options,
                                     source.scan.stop, source.notes));
      measure = std::move(read.lookup);
      keys = std::make_shared<const KeyIndex>(std::get<KeyCountsState>(read.keys).KeysWithCount(1));
    } else if (measure.kind == Measure::Kind::kKeyCounts) {
      // A key repeats within its group just when the two together repeat.
      measure.args.append_range(std::exchange(measure.by, {}));
      if (const auto found = known.find(IdentityOf(measure)); found != known.end())
        keys = found->second;
    }
    prepared.push_back({std::move(measure), std::move(keys)});
  }
  FIRELINE_TRY(CountKeys(source, prepared));
  return std::make_unique<LocalRows>(FIRELINE_TRY(MarkedTable::Make(source, std::move(prepared))),
                                     source.scan, stamps);
}

Status CheckLocalFolder(const LocalSource& source, const std::string& folder, bool overwrite) {
  const auto holds = [&](const SourceFile& file) { return IsWithin(file.path, folder); };
  std::error_code absent;
  if (std::filesystem::exists(folder, absent) && std::ranges::any_of(source.files, holds))
    return UsageError("{} holds the source, so it cannot be written to", folder);
  return StagedFolder::CheckPlace(folder, overwrite);
}

}  // namespace fireline
