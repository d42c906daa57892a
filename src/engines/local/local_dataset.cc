#include "engines/local/local_dataset.h"

#include <utility>

#include "core/error.h"
#include "engines/local/local_queries.h"
#include "engines/local/references.h"
#include "engines/local/repeated_keys.h"
#include "expr/logic.h"

namespace fireline {
namespace {

class LocalDataset final : public Dataset {
 public:
  LocalDataset(LocalSource source, LocalOptions options)
      : source_(std::move(source)), options_(std::move(options)) {}

  [[nodiscard]] const Schema& schema() const override { return source_.schema(); }

  Result<Answers> Ask(std::span<const Measure> measures, const ExprPtr& where) override {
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
    Answers scanned = FIRELINE_TRY(RunScan(*source_.table, tasks, source_.scan));
    if (schema() != bound_to) return answers;
    for (Result<GroupedStates>& states : scanned) {
      if (!states) continue;
      for (auto& [group, state] : *states) Settle(state, source_.scan.threads);
    }
    FIRELINE_TRY(FindRepeatedKeys(source_, tasks, scanned));
    for (std::size_t i = 0; i < asked.size(); ++i) answers[asked[i]] = std::move(scanned[i]);
    FIRELINE_TRY(AnswerQueries(source_, options_, measures, where, answers));
    return answers;
  }

  [[nodiscard]] SourceFindings Findings() const override {
    SourceFindings findings = source_.table->Findings();
    findings.notes.insert_range(findings.notes.begin(), source_.notes);
    return findings;
  }

 private:
  [[nodiscard]] Result<ScanTask> TaskFor(const Measure& measure) const {
    if (measure.kind == Measure::Kind::kLookup) return LookupTask(measure, schema(), options_);
    if (measure.kind == Measure::Kind::kQuery) return SurveyForQuery(measure, schema());
    return ScanTask{measure};
  }

  LocalSource source_;
  LocalOptions options_;
};

}  // namespace

Result<std::unique_ptr<Dataset>> OpenLocalDataset(const std::string& source, LocalOptions options) {
  LocalSource opened = FIRELINE_TRY(LocalSource::Open(source, options));
  return std::make_unique<LocalDataset>(std::move(opened), std::move(options));
}

}  // namespace fireline
