#include "engines/local/rows/out_of_order.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "engines/local/column/text_arena.h"
#include "engines/local/rows/sort_bytes.h"
#include "engines/local/scan/hashing.h"
#include "engines/local/scan/row_selection.h"
#include "expr/logic.h"
#include "metrics/bytes/state_bytes.h"
#include "metrics/examples.h"

namespace fireline {
namespace {

/// Values are compared as sort bytes in the trend's direction, in which every trend rises.
class OrderSearch {
 public:
  explicit OrderSearch(const Measure& neighbours) : measure_(neighbours) {}

  Result<RowFlags> Run(LocalSource& source) {
    filter_ =
        FIRELINE_TRY(program_.Add(And(measure_.filter, IsNotNull(measure_.args[0])), requests_));
    for (const ExprPtr& arg : measure_.args)
      args_.push_back(FIRELINE_TRY(program_.Add(arg, requests_)));
    for (const ExprPtr& key : measure_.by)
      by_.push_back(FIRELINE_TRY(program_.Add(key, requests_)));
    const std::unique_ptr<TableScan> scan = source.table->StartScan(source.scan.files);
    while (const std::unique_ptr<Chunk> chunk = FIRELINE_TRY(scan->Next())) {
      found_.chunk_starts.push_back(found_.flags.size());
      Evaluator evaluator(program_, requests_);
      FIRELINE_TRY(chunk->Read(requests_, [&](const Batch& batch) -> Status {
        FIRELINE_TRY(CheckNotStopped(source.scan.stop));
        evaluator.SetBatch(batch);
        return AddBatch(evaluator, batch.rows);
      }));
    }
    for (Series& series : series_) JudgeSorted(series);
    return std::move(found_);
  }

 private:
  struct HeldRow {
    std::string_view bytes;  ///< Of its order, and then of its value.
    std::size_t value_start = 0;
    std::size_t position = 0;
  };

  /// The rows of one group.
  struct Series {
    std::string previous;  ///< Empty before the first, which is below every value.
    std::vector<HeldRow> held;
  };

  static Result<std::vector<Column>> FlatColumns(std::span<const Program::Slot> slots,
                                                 Evaluator& evaluator) {
    std::vector<Column> columns;
    for (const Program::Slot slot : slots)
      columns.push_back(FIRELINE_TRY(evaluator.Evaluate(slot))->Flat());
    return columns;
  }

  Status AddBatch(Evaluator& evaluator, std::size_t rows) {
    const std::size_t start = found_.flags.size();
    found_.flags.resize(start + rows);
    RowSelection kept(*FIRELINE_TRY(evaluator.Evaluate(filter_)));
    const std::vector<Column> args = FIRELINE_TRY(FlatColumns(args_, evaluator));
    const std::vector<Key> groups =
        by_.empty() ? std::vector<Key>(rows) : KeysOf(FIRELINE_TRY(FlatColumns(by_, evaluator)));
    std::string bytes;
    for (const std::uint32_t row : kept.Indices()) {
      const std::uint32_t group = groups_.Insert(groups[row]);
      if (group == series_.size()) series_.emplace_back();
      bytes.clear();
      for (const Column& key : std::span(args).subspan(1)) AppendSortBytes(key, row, false, bytes);
      const std::size_t value_start = bytes.size();
      AppendSortBytes(args[0], row, !measure_.trend.increasing, bytes);
      if (args.size() == 1) {
        Judge(series_[group], bytes, start + row);
      } else {
        series_[group].held.push_back({arena_.Copy(bytes), value_start, start + row});
      }
    }
    return CheckGroupCount(series_.size());
  }

  void Judge(Series& series, std::string_view value, std::size_t position) {
    const Trend rising{.strictly = measure_.trend.strictly};
    if (!rising.Allows(value <=> series.previous)) found_.flags[position] = true;
    series.previous = value;
  }

  void JudgeSorted(Series& series) {
    if (!std::ranges::is_sorted(series.held, {}, &HeldRow::bytes))
      std::ranges::stable_sort(series.held, {}, &HeldRow::bytes);
    for (const HeldRow& row : series.held)
      Judge(series, row.bytes.substr(row.value_start), row.position);
  }

  const Measure& measure_;
  Program program_;
  Program::Slot filter_ = 0;
  std::vector<Program::Slot> args_;
  std::vector<Program::Slot> by_;
  std::vector<ColumnRequest> requests_;
  KeyIndex groups_;
  std::vector<Series> series_;
  TextArena arena_;
  RowFlags found_;
};

/// Once the rows are marked, their number and examples are ordinary measures.
Result<GroupedStates> SortedNeighbours(LocalSource& source, const Measure& neighbours) {
  const LocalMark mark{.rows = FIRELINE_TRY(FindRowsOutOfOrder(source, neighbours))};
  if (!std::ranges::contains(mark.rows->flags, true)) return GroupedStates{};
  const auto table = FIRELINE_TRY(MarkedTable::Make(source, {mark}));
  const ExprPtr fails = ColumnOf(table->schema(), source.schema().columns.size(), CellView::kTyped);
  const std::array<ScanTask, 2> tasks = {{{{.filter = fails, .by = neighbours.by}},
                                          {{.kind = Measure::Kind::kSample,
                                            .args = ExampleCellsOf(neighbours),
                                            .filter = fails,
                                            .by = neighbours.by,
                                            .examples = neighbours.examples,
                                            .keeps_repeats = neighbours.keeps_repeats}}}};
  Answers answers = FIRELINE_TRY(RunScan(*table, tasks, source.scan));
  for (const Result<GroupedStates>& answer : answers) {
    if (!answer) return std::unexpected(answer.error());
  }
  GroupedStates& samples = *answers[1];
  GroupedStates states;
  for (const auto& [group, count] : *answers[0]) {
    states[group] = NeighboursState{neighbours.trend, std::get<CountState>(count).rows,
                                    std::get<SampleState>(std::move(samples.at(group)))};
  }
  return states;
}

}  // namespace

Result<std::shared_ptr<const RowFlags>> FindRowsOutOfOrder(LocalSource& source,
                                                           const Measure& neighbours) {
  return std::make_shared<const RowFlags>(FIRELINE_TRY(OrderSearch(neighbours).Run(source)));
}

ScanTask SurveyForSorting(const Measure& neighbours) {
  return {{.kind = Measure::Kind::kCount, .args = ExpressionsIn(neighbours)}};
}

Status AnswerSortedNeighbours(LocalSource& source, std::span<const Measure> measures,
                              const ExprPtr& where, Answers& answers) {
  for (std::size_t i = 0; i < measures.size(); ++i) {
    if (OrderOf(measures[i]).empty() || !answers[i]) continue;
    Measure neighbours = measures[i];
    neighbours.filter = And(where, neighbours.filter);
    answers[i] = SortedNeighbours(source, neighbours);
    if (!answers[i] && answers[i].error().kind != ErrorKind::kEvaluation)
      return std::unexpected(answers[i].error());
  }
  return {};
}

}  // namespace fireline
