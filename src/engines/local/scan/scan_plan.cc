#include "engines/local/scan/scan_plan.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "engines/local/scan/hashing.h"
#include "engines/local/scan/row_selection.h"
#include "metrics/examples.h"

namespace fireline {
namespace {

/// One batch, with each filter's rows found once however many measures share it.
class BatchView {
 public:
  BatchView(const Batch& batch, Evaluator& evaluator, const std::string& file)
      : batch_(batch), evaluator_(evaluator), file_(file), everything_(batch.rows) {
    evaluator.SetBatch(batch);
  }

  Result<RowSelection*> Select(std::optional<Program::Slot> filter) {
    if (!filter) return &everything_;
    if (const auto known = selections_.find(*filter); known != selections_.end())
      return &known->second;
    const Column* predicate = FIRELINE_TRY(evaluator_.Evaluate(*filter));
    return &selections_.emplace(*filter, RowSelection(*predicate)).first->second;
  }

  Result<std::vector<Column>> Columns(std::span<const Program::Slot> slots,
                                      RowSelection& selection) {
    std::vector<Column> columns;
    columns.reserve(slots.size());
    for (const Program::Slot slot : slots) {
      columns.push_back(selection.Apply(*FIRELINE_TRY(evaluator_.Evaluate(slot))));
    }
    return columns;
  }

  /// The rows in which no slot is null, gathered once for all the measures that ask.
  std::span<const Column> Complete(const std::vector<Program::Slot>& slots,
                                   std::span<const Column> columns) {
    std::vector<Column>& complete = complete_[slots];
    if (complete.empty()) complete = WithoutNulls(columns);
    return complete;
  }

  [[nodiscard]] std::string Place(std::size_t row) const {
    if (batch_.lines.empty()) return "";
    return fmt::format("line {}{}{}", batch_.lines[row], file_.empty() ? "" : " of ", file_);
  }

 private:
  const Batch& batch_;
  Evaluator& evaluator_;
  const std::string& file_;
  RowSelection everything_;
  std::map<Program::Slot, RowSelection> selections_;
  std::map<std::vector<Program::Slot>, std::vector<Column>> complete_;
};

/// Key counts find their examples in a later scan.
bool GathersExamples(const Measure& measure) {
  return measure.kind == Measure::Kind::kSample || measure.kind == Measure::Kind::kNeighbours;
}

bool SkipsNulls(const Measure& measure) {
  return measure.kind >= Measure::Kind::kMinimum && measure.kind <= Measure::Kind::kExactQuantiles;
}

/// One measure's accumulators for one chunk, one for each group.
class StepRunner {
 public:
  StepRunner(const ScanPlan::Step& step, bool is_filled, const ScanOptions& options)
      : step_(&step), is_filled_(is_filled), options_(&options) {}

  Status Feed(BatchView& batch) {
    if (step_->by.empty() && !groups_.empty() && groups_[0].accumulator->Satisfied()) return {};
    RowSelection& kept = *FIRELINE_TRY(batch.Select(step_->filter));
    if (kept.count() == 0) return {};
    if (step_->by.empty() && groups_.empty()) AddGroup({});
    std::vector<Column> args = FIRELINE_TRY(batch.Columns(step_->args, kept));
    if (step_->shares_complete_rows && !args[0].dictionary) {
      const std::span complete = batch.Complete(step_->args, args);
      groups_[0].accumulator->Add({complete[0].rows, complete});
      return {};
    }
    if (WantsExamples()) args.append_range(FIRELINE_TRY(batch.Columns(step_->shown, kept)));
    const MeasuredRows rows{kept.count(), args,
                            [&](std::size_t n) { return batch.Place(kept.Indices()[n]); }};
    if (!step_->by.empty()) return FeedGroups(rows, FIRELINE_TRY(batch.Columns(step_->by, kept)));
    groups_[0].accumulator->Add(rows);
    return {};
  }

  GroupedStates Finish() {
    GroupedStates states;
    for (GroupRun& run : groups_) states.emplace(std::move(run.group), run.accumulator->Finish());
    return states;
  }

 private:
  struct GroupRun {
    Group group;
    std::unique_ptr<Accumulator> accumulator;
    std::vector<std::uint32_t> rows;  ///< Of the current batch.
  };

  [[nodiscard]] bool WantsExamples() const {
    return step_->by.empty() ? groups_[0].accumulator->WantsExamples()
                             : GathersExamples(step_->task->measure);
  }

  [[nodiscard]] std::unique_ptr<Accumulator> AccumulatorFor(const Group& group) const {
    const ScanTask& task = *step_->task;
    if (task.make_accumulator) return task.make_accumulator(group);
    if (is_filled_) return MakeAccumulator(WithoutExamples(task.measure));
    return MakeAccumulator(task.measure, options_->overflow);
  }

  void AddGroup(Group group) {
    auto accumulator = AccumulatorFor(group);
    groups_.push_back({std::move(group), std::move(accumulator)});
  }

  Status FeedGroups(const MeasuredRows& rows, std::span<const Column> by) {
    const std::vector<Key> keys = KeysOf(by);
    std::vector<std::uint32_t> present;
    for (std::uint32_t row = 0; row < rows.count; ++row) {
      const std::uint32_t number = index_.Insert(keys[row]);
      if (number == groups_.size()) {
        Group group;
        for (const Column& column : by) group.push_back(column.At(row));
        AddGroup(std::move(group));
      }
      if (groups_[number].rows.empty()) present.push_back(number);
      groups_[number].rows.push_back(row);
    }
    FIRELINE_TRY(CheckGroupCount(groups_.size()));
    std::vector<Column> args(rows.args.size());
    for (const std::uint32_t number : present) {
      GroupRun& run = groups_[number];
      if (!run.accumulator->Satisfied()) {
        std::ranges::transform(rows.args, args.begin(),
                               [&](const Column& arg) { return arg.Take(run.rows); });
        run.accumulator->Add(
            {run.rows.size(), args, [&](std::size_t n) { return rows.place(run.rows[n]); }});
      }
      run.rows.clear();
    }
    return {};
  }

  const ScanPlan::Step* step_;
  bool is_filled_;
  const ScanOptions* options_;
  KeyIndex index_;
  std::vector<GroupRun> groups_;
};

void SortAndDropRepeats(std::vector<ColumnRequest>& requests) {
  std::ranges::sort(requests, {},
                    [](ColumnRequest request) { return std::pair(request.column, request.view); });
  requests.erase(std::ranges::unique(requests).begin(), requests.end());
}

}  // namespace

void MergeAnswers(Answers& total, Answers later) {
  for (std::size_t i = 0; i < later.size(); ++i) {
    Result<GroupedStates>& answer = total[i];
    if (!answer) continue;
    const Status merged =
        later[i].and_then([&](GroupedStates& states) { return Merge(*answer, std::move(states)); });
    if (!merged) answer = std::unexpected(merged.error());
  }
}

ScanPlan::ScanPlan(std::span<const ScanTask> tasks, const ScanOptions& options)
    : options_(options) {
  steps_.reserve(tasks.size());
  for (const ScanTask& task : tasks) steps_.push_back(Compile(task));
  FindSharedRows();
}

/// Keeping a batch's gathered column pays only if another measure takes it too.
void ScanPlan::FindSharedRows() {
  std::map<std::vector<Program::Slot>, std::vector<Step*>> takers;
  for (Result<Step>& step : steps_) {
    if (step && SkipsNulls(step->task->measure) && step->by.empty() && !step->filter &&
        !step->task->make_accumulator)
      takers[step->args].push_back(&*step);
  }
  for (const auto& [args, steps] : takers) {
    for (Step* step : steps) step->shares_complete_rows = steps.size() > 1;
  }
}

Result<ScanPlan::Step> ScanPlan::Compile(const ScanTask& task) {
  Step step{&task, FooterProof(task.measure)};
  const auto add = [&](const ExprPtr& expr) {
    // Even a column that the program takes for all null is read, in case that guess is wrong.
    for (const ExprPtr& column : ColumnsOf(expr))
      step.inputs.push_back({column->column, column->view});
    return program_.Add(expr);
  };
  if (task.measure.filter) step.filter = FIRELINE_TRY(add(task.measure.filter));
  for (const ExprPtr& arg : task.measure.args) step.args.push_back(FIRELINE_TRY(add(arg)));
  for (const ExprPtr& key : task.measure.by) step.by.push_back(FIRELINE_TRY(add(key)));
  if (task.measure.kind != Measure::Kind::kSample) step.counted_inputs = step.inputs;
  for (const ExprPtr& cell : task.measure.shown) step.shown.push_back(FIRELINE_TRY(add(cell)));
  return step;
}

Answers ScanPlan::EmptyAnswers() const {
  Answers answers;
  answers.reserve(steps_.size());
  for (const Result<Step>& step : steps_) {
    answers.push_back(step.transform([](const Step&) { return GroupedStates{}; }));
  }
  return answers;
}

std::vector<ColumnRequest> ScanPlan::Inputs() const {
  std::vector<ColumnRequest> requests;
  for (const Result<Step>& step : steps_) {
    if (step) requests.append_range(step->inputs);
  }
  SortAndDropRepeats(requests);
  return requests;
}

std::vector<std::vector<bool>> ScanPlan::IndependentSets(const std::vector<bool>& chosen) const {
  const auto is_wanted = [&](std::size_t task) {
    return steps_[task] && (chosen.empty() || chosen[task]);
  };
  // Each task points to another of its set, or to itself.
  std::vector<std::size_t> leaders(std::from_range, std::views::iota(0UZ, steps_.size()));
  const auto leader_of = [&](std::size_t task) {
    while (leaders[task] != task) task = leaders[task] = leaders[leaders[task]];
    return task;
  };
  std::map<std::size_t, std::size_t> first_reader;
  for (std::size_t task = 0; task < steps_.size(); ++task) {
    if (!is_wanted(task)) continue;
    for (const ColumnRequest& input : steps_[task]->inputs)
      leaders[leader_of(task)] = leader_of(first_reader.emplace(input.column, task).first->second);
  }
  std::map<std::size_t, std::vector<bool>> sets;
  for (std::size_t task = 0; task < steps_.size(); ++task) {
    if (is_wanted(task))
      sets.try_emplace(leader_of(task), steps_.size()).first->second[task] = true;
  }
  return {std::from_range, sets | std::views::values | std::views::as_rvalue};
}

std::vector<bool> ScanPlan::Filled(Answers& answers) const {
  std::vector<bool> filled(steps_.size());
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (!answers[i] || answers[i]->empty()) continue;
    const auto& measure = steps_[i]->task->measure;
    filled[i] = GathersExamples(measure) && measure.by.empty() &&
                ExamplesIn(answers[i]->begin()->second)->full();
  }
  return filled;
}

Result<Answers> ScanPlan::Measure(Chunk& chunk, const std::string& file,
                                  const std::vector<bool>& chosen,
                                  const std::vector<bool>& filled) const {
  Answers answers = EmptyAnswers();
  std::vector<std::pair<std::size_t, StepRunner>> runners;
  std::vector<ColumnRequest> requests;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (!steps_[i] || (!chosen.empty() && !chosen[i])) continue;
    if (auto proven = options_.use_footers ? steps_[i]->proof.Answer(chunk) : std::nullopt) {
      answers[i] = *std::move(proven);
      continue;
    }
    const Step& step = *steps_[i];
    const bool is_filled = !filled.empty() && filled[i];
    if (!is_filled || step.task->measure.kind != Measure::Kind::kSample)
      runners.emplace_back(i, StepRunner(step, is_filled, options_));
    // A column of text gets its type from all its cells, so it is read even for no example.
    const bool reads_all = !chunk.rows() || (GathersExamples(step.task->measure) && !is_filled);
    requests.append_range(reads_all ? step.inputs : step.counted_inputs);
  }
  if (runners.empty() && requests.empty()) return answers;
  SortAndDropRepeats(requests);

  Evaluator evaluator(program_, requests, options_.stop);
  FIRELINE_TRY(chunk.Read(requests, [&](const Batch& batch) -> Status {
    BatchView view(batch, evaluator, file);
    for (auto& [i, runner] : runners) {
      if (!answers[i]) continue;
      if (const Status fed = runner.Feed(view); !fed) answers[i] = std::unexpected(fed.error());
    }
    FIRELINE_TRY(CheckNotStopped(options_.stop));
    return {};
  }));
  for (auto& [i, runner] : runners) {
    if (answers[i]) answers[i] = runner.Finish();
  }
  return answers;
}

Result<Answers> ScanPlan::MeasureByColumns(Chunk& chunk, const std::string& file, int threads,
                                           const std::vector<bool>& chosen,
                                           const std::vector<bool>& filled) const {
  const std::vector<std::vector<bool>> sets = IndependentSets(chosen);
  Answers answers = EmptyAnswers();
  std::mutex merging;
  std::vector<Status> outcomes(sets.size());
  // Each part has a place for every task, so on a wide table they are too large to keep.
  ParallelFor(sets.size(), threads, [&](std::size_t set) {
    outcomes[set] = Measure(chunk, file, sets[set], filled).transform([&](Answers part) {
      const std::scoped_lock lock(merging);
      MergeAnswers(answers, std::move(part));
    });
  });
  for (const Status& outcome : outcomes) FIRELINE_TRY(outcome);
  return answers;
}

}  // namespace fireline
