#include "engines/local/incremental/incremental_scan.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/error.h"
#include "engines/local/incremental/file_memory.h"
#include "metrics/bytes/state_bytes.h"
#include "metrics/examples.h"

namespace fireline {
namespace {

/// Binding leaves the clock in a tree as a literal.
bool ReadsClock(const ExprPtr& expr, std::int64_t now) {
  if (expr->kind == Expr::Kind::kLiteral)
    return expr->literal.type().id() == TypeId::kTimestamp && !expr->literal.is_null() &&
           expr->literal.integer() == now;
  return std::ranges::any_of(expr->args, [&](const ExprPtr& arg) { return ReadsClock(arg, now); });
}

/// None if the task's state depends on more than the file.
std::optional<Digest> QuestionOf(const ScanTask& task, const Schema& schema,
                                 const LocalOptions& options) {
  if (task.make_accumulator || task.measure.kind == Measure::Kind::kNeighbours) return std::nullopt;
  // The examples of key counts come from a later scan, and are not remembered.
  const Measure measure =
      task.measure.kind == Measure::Kind::kSample ? task.measure : WithoutExamples(task.measure);
  std::vector<std::optional<ParsedCells>> readings;
  for (const ExprPtr& expr : ExpressionsIn(measure)) {
    if (ReadsClock(expr, options.now)) return std::nullopt;
    for (const ExprPtr& column : ColumnsOf(expr)) {
      auto& reading = readings.emplace_back(schema.columns[column->column].parsed);
      if (reading) reading->has_misfits = false;  // Another file's misfit changes no cell here.
    }
  }
  return DigestOf(IdentityOf(measure), readings, measure.examples, options.table.read,
                  options.table.show_cells, options.use_footers);
}

/// Whether the states of many files merge into about the size of one.
bool StaysSmall(const Measure& measure) {
  return measure.kind != Measure::Kind::kKeyCounts &&
         measure.kind != Measure::Kind::kExactQuantiles;
}

/// One task's merged states over the first files, which spares loading theirs when files are only
/// added after them.
struct RunningTotal {
  std::size_t files = 0;
  Digest identity{};
  std::string states;

  static void Fields(auto& self, auto& visit) { visit(self.files, self.identity, self.states); }
};

class IncrementalScan {
 public:
  IncrementalScan(LocalSource& source, std::span<const ScanTask> tasks, const LocalOptions& options)
      : source_(source),
        tasks_(tasks),
        options_(options),
        memory_(*options.memory),
        plan_(tasks, source.scan),
        scan_(source.table->StartScan(source.scan.files)),
        total_(plan_.EmptyAnswers()),
        current_(plan_.EmptyAnswers()),
        totalled_(tasks.size()) {
    for (const ScanTask& task : tasks)
      questions_.push_back(QuestionOf(task, source.schema(), options));
  }

  /// No answers if a remembered state proved damaged; it is forgotten by then.
  Result<std::optional<Answers>> Run(bool recalls) {
    IdentifyFiles();
    if (recalls) RecallTotals();
    const ScanOptions to_read = ChooseWork(recalls);
    const auto measure = [&](Chunk& chunk) {
      const std::vector<bool>& chosen = files_[PositionOf(chunk.file())].measured;
      const std::string& name = to_read.file_names[chunk.file()];
      // One new file is often one row group, which would leave all but one thread idle.
      if (chunk.rows() && 2 * chunk.bytes() > to_read.bytes)
        return plan_.MeasureByColumns(chunk, name, to_read.threads, chosen);
      return plan_.Measure(chunk, name, chosen);
    };
    const auto take = [&](std::size_t file, Answers answers) {
      FoldFilesBefore(PositionOf(file));
      MergeAnswers(current_, std::move(answers));
      return true;
    };
    FIRELINE_TRY(MeasureChunks(*scan_, to_read, measure, take));
    FoldFilesBefore(files_.size());
    if (met_damage_) return std::nullopt;
    RememberTotals();
    FIRELINE_TRY(scan_->Finish());
    return std::move(total_);
  }

 private:
  struct File {
    std::size_t index = 0;  ///< In the table.
    std::string path;
    Digest how_read{};
    Digest identity_so_far{};    ///< Of this file and all before it.
    std::vector<bool> measured;  ///< The tasks that it is read for.
  };

  [[nodiscard]] std::size_t PositionOf(std::size_t index) const {
    return std::ranges::lower_bound(files_, index, {}, &File::index) - files_.begin();
  }

  [[nodiscard]] Digest QuestionFor(const File& file, std::size_t task) const {
    const auto [low, high] = *questions_[task];
    return {low ^ file.how_read[0], high ^ file.how_read[1]};
  }

  void IdentifyFiles() {
    Digest so_far{};
    for (const std::size_t index : source_.scan.files) {
      const std::string& path = source_.files[index].path;
      const Digest how_read = DigestOfBytes(source_.table->HowRead(index));
      so_far = DigestOf(so_far, memory_.IdentityOf(path), how_read);
      files_.push_back({index, path, how_read, so_far});
    }
  }

  void RecallTotals() {
    for (std::size_t task = 0; task < tasks_.size(); ++task) {
      if (!questions_[task] || !total_[task]) continue;
      const auto known = memory_.Recall<RunningTotal>(FileMemory::kAllFiles, *questions_[task]);
      if (!known || known->files == 0 || known->files > files_.size() ||
          known->identity != files_[known->files - 1].identity_so_far) {
        continue;
      }
      if (Result<GroupedStates> states = UnsealStates(known->states)) {
        total_[task] = std::move(states);
        totalled_[task] = known->files;
      }
    }
  }

  void RememberTotals() {
    for (std::size_t task = 0; task < tasks_.size(); ++task) {
      if (!questions_[task] || !total_[task] || !StaysSmall(tasks_[task].measure) ||
          totalled_[task] == files_.size()) {
        continue;
      }
      memory_.Remember(FileMemory::kAllFiles, *questions_[task],
                       Seal(RunningTotal{files_.size(), files_.back().identity_so_far,
                                         SealStates(*total_[task])}));
    }
  }

  /// Decides what each file is read for, and takes the others out of the scan.
  ScanOptions ChooseWork(bool recalls) {
    ScanOptions to_read = source_.scan;
    const std::vector<ColumnRequest> requests = plan_.Inputs();
    for (File& file : files_) {
      const bool is_known = scan_->Recall(file.index, requests) && recalls;
      for (std::size_t task = 0; task < tasks_.size(); ++task) {
        const bool is_held = questions_[task] && memory_.Holds(file.path, QuestionFor(file, task));
        file.measured.push_back(total_[task] && !(is_known && is_held));
        const bool is_of_order = tasks_[task].measure.kind == Measure::Kind::kNeighbours;
        if (total_[task] && !questions_[task] && !is_of_order)
          memory_.Note("a rule that uses the clock or another source reads every file");
      }
      const bool is_read = !is_known || std::ranges::contains(file.measured, true);
      memory_.Count(file.path, is_read);
      if (is_read) continue;
      scan_->Skip(file.index);
      to_read.bytes -= source_.files[file.index].bytes;
    }
    return to_read;
  }

  /// `current_` holds all that was measured of the first file that is not yet folded.
  void FoldFilesBefore(std::size_t end) {
    for (; folded_ < end; ++folded_) {
      const File& file = files_[folded_];
      Answers answers = std::exchange(current_, plan_.EmptyAnswers());
      for (std::size_t task = 0; task < tasks_.size(); ++task) {
        if (!answers[task] || !questions_[task]) continue;
        if (file.measured[task]) Remember(file, task, *answers[task]);
        if (folded_ < totalled_[task]) {
          answers[task]->clear();
        } else if (!file.measured[task]) {
          answers[task] = Recall(file, task);
        }
      }
      MergeAnswers(total_, std::move(answers));
    }
  }

  void Remember(const File& file, std::size_t task, GroupedStates& states) {
    if (!options_.table.show_cells) BlankExamples(states);
    memory_.Remember(file.path, QuestionFor(file, task), SealStates(states),
                     tasks_[task].measure.kind == Measure::Kind::kKeyCounts);
  }

  GroupedStates Recall(const File& file, std::size_t task) {
    const Digest question = QuestionFor(file, task);
    if (auto states = UnsealStates(memory_.RecallSealed(file.path, question).value_or("")))
      return *std::move(states);
    memory_.Forget(file.path, question);
    met_damage_ = true;
    return {};
  }

  LocalSource& source_;
  std::span<const ScanTask> tasks_;
  const LocalOptions& options_;
  FileMemory& memory_;
  const ScanPlan plan_;
  std::unique_ptr<TableScan> scan_;
  std::vector<std::optional<Digest>> questions_;
  std::vector<File> files_;

  Answers total_;
  Answers current_;
  std::vector<std::size_t> totalled_;  ///< For each task, the files that its running total covers.
  std::size_t folded_ = 0;
  bool met_damage_ = false;
};

}  // namespace

Result<Answers> RunIncrementalScan(LocalSource& source, std::span<const ScanTask> tasks,
                                   const LocalOptions& options) {
  // The second try reads what the first found damaged. The third trusts nothing, so it succeeds.
  for (int attempt = 1;; ++attempt) {
    if (auto answers = FIRELINE_TRY(IncrementalScan(source, tasks, options).Run(attempt < 3)))
      return *std::move(answers);
  }
}

}  // namespace fireline
