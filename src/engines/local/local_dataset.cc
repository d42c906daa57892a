#include "engines/local/local_dataset.h"

#include <utility>

#include "core/error.h"
#include "engines/local/incremental/file_memory.h"
#include "engines/local/incremental/incremental_scan.h"
#include "engines/local/local_queries.h"
#include "engines/local/references.h"
#include "engines/local/repeated_keys.h"
#include "engines/local/rows/local_rows.h"
#include "engines/local/rows/out_of_order.h"
#include "expr/logic.h"
#include "metrics/examples.h"

namespace fireline {
namespace {

class LocalDataset final : public Dataset {
 public:
  LocalDataset(std::string path, LocalSource source, LocalOptions options)
      : path_(std::move(path)),
        source_(std::move(source)),
        options_(std::move(options)),
        stamps_(options_.will_mark ? source_.files : std::span<const SourceFile>()) {}

  void LookForMoreColumns() override {
    if (!std::exchange(source_.is_pruned, false)) return;
    // A fault in a partition that is not being checked must not end the check.
    if (Result<LocalSource> whole = LocalSource::Open(path_, options_, true))
      source_ = *std::move(whole);
  }

  [[nodiscard]] const Schema& schema() const override { return source_.schema(); }

  Result<Answers> Ask(std::span<const Measure> measures, const ExprPtr& where) override try {
    Answers answers(measures.size());
    std::vector<ScanTask> tasks;
    std::vector<std::size_t> asked;  // Which measure each task is for.
    for (std::size_t i = 0; i < measures.size(); ++i) {
      Result<ScanTask> task = TaskFor(measures[i]);
      if (!task) {
        answers[i] = std::unexpected(task.error());
        continue;
      }
      task->measure.filter = And(where, task->measure.filter);
      tasks.push_back(*std::move(task));
      asked.push_back(i);
    }

    const Schema bound_to = schema();
    Answers scanned =
        FIRELINE_TRY(options_.memory != nullptr ? RunIncrementalScan(source_, tasks, options_)
                                                : RunScan(*source_.table, tasks, source_.scan));
    if (schema() != bound_to) return answers;
    SettleAnswers(scanned, source_.scan.threads);
    FIRELINE_TRY(
        FindRepeatedKeys(source_, tasks, scanned, options_.will_mark ? &repeated_ : nullptr));
    for (std::size_t i = 0; i < asked.size(); ++i) answers[asked[i]] = std::move(scanned[i]);
    if (options_.memory != nullptr) NoteRereading(measures, answers);
    FIRELINE_TRY(AnswerSortedNeighbours(source_, measures, where, answers));
    FIRELINE_TRY(AnswerQueries(source_, options_, measures, where, answers));
    for (Result<GroupedStates>& answer : answers) {
      if (answer || !answer.error().may_quote_cell || options_.table.show_cells) continue;
      answer = DetailsLeftOut("a function failed on some row");
    }
    return answers;
  } catch (const Overflow::Failure& failure) {
    return SourceError("{}", failure.what());
  }

  Status CheckFolder(const std::string& folder, bool overwrite) override {
    return CheckLocalFolder(source_, folder, overwrite);
  }

  Result<std::unique_ptr<MarkedRows>> Mark(std::span<const Measure> marks) override try {
    if (options_.memory != nullptr)
      options_.memory->Note("the rows themselves come from every file");
    return MarkLocalRows(source_, options_.table, marks, repeated_, stamps_);
  } catch (const Overflow::Failure& failure) {
    return SourceError("{}", failure.what());
  }

  [[nodiscard]] SourceFindings Findings() const override {
    SourceFindings findings = source_.table->Findings();
    findings.notes.insert_range(findings.notes.begin(), source_.notes);
    return findings;
  }

 private:
  void NoteRereading(std::span<const Measure> measures, const Answers& answers) const {
    for (std::size_t i = 0; i < measures.size(); ++i) {
      if (!answers[i]) continue;
      const bool is_query = measures[i].kind == Measure::Kind::kQuery;
      if (is_query || measures[i].kind == Measure::Kind::kNeighbours) {
        options_.memory->Note(is_query ? "custom_sql reads every file"
                                       : "a rule about the order of rows reads every file");
        for (const std::size_t file : source_.scan.files)
          options_.memory->Count(source_.files[file].path, true);
      }
      for (const auto& [group, state] : *answers[i]) {
        const auto* keys = std::get_if<KeyCountsState>(&state);
        if (keys != nullptr && !keys->repeated.rows.empty())
          options_.memory->Note("key columns were also searched for examples of repeated keys");
      }
    }
  }

  Result<ScanTask> TaskFor(const Measure& measure) {
    if (measure.kind == Measure::Kind::kLookup)
      return LookupTask(measure, schema(), options_.table, options_.stop, source_.notes);
    if (measure.kind == Measure::Kind::kQuery) return SurveyForQuery(measure, schema());
    return OrderOf(measure).empty() ? ScanTask{measure} : SurveyForSorting(measure);
  }

  std::string path_;
  LocalSource source_;
  LocalOptions options_;
  FileStamps stamps_;
  RepeatedKeys repeated_;
};

}  // namespace

Result<std::unique_ptr<Dataset>> OpenLocalDataset(const std::string& source, LocalOptions options) {
  LocalSource opened = FIRELINE_TRY(LocalSource::Open(source, options));
  return std::make_unique<LocalDataset>(source, std::move(opened), std::move(options));
}

}  // namespace fireline
