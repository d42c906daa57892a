#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "engines/dataset.h"
#include "engines/local/eval/evaluator.h"
#include "engines/local/scan/accumulator.h"
#include "engines/local/scan/footer_proofs.h"
#include "engines/local/table.h"
#include "fireline/check.h"

namespace fireline {

/// A measure for a scan to answer.
struct ScanTask {
  Measure measure;
  /// For a measure that needs more than the rows, such as the keys of another source.
  std::function<std::unique_ptr<Accumulator>(const Group&)> make_accumulator;
};

struct ScanOptions {
  std::vector<std::size_t> files;       ///< Which of the table's files to read.
  std::vector<std::string> file_names;  ///< What to call each of the table's files in a place.
  std::int64_t bytes = 0;               ///< The size of the files to read.
  int threads = 1;
  bool use_footers = true;
  ProgressCallback on_progress;
  std::stop_token stop;
  std::shared_ptr<Overflow> overflow;  ///< Null to keep every state in memory.
};

/// Merges each task's states. A task keeps its first error.
void MergeAnswers(Answers& total, Answers later);

/// A scan's tasks, compiled once and then applied to each chunk. Thread-safe.
class ScanPlan {
 public:
  /// Both must outlive the plan.
  ScanPlan(std::span<const ScanTask> tasks, const ScanOptions& options);

  /// The answers for no rows, with the errors of the tasks that did not compile.
  [[nodiscard]] Answers EmptyAnswers() const;

  /// Reads each column that the footer leaves in doubt, once. `file` prefixes examples' places.
  /// If `chosen` has a flag for each task, the others get the answer for no rows. If `filled` has,
  /// those get no examples.
  [[nodiscard]] Result<Answers> Measure(Chunk& chunk, const std::string& file,
                                        const std::vector<bool>& chosen = {},
                                        const std::vector<bool>& filled = {}) const;

  /// As `Measure`, for a chunk that knows its rows, with tasks that share no column on different
  /// threads. Each task still sees the rows in their order, so the answers are the same.
  [[nodiscard]] Result<Answers> MeasureByColumns(Chunk& chunk, const std::string& file, int threads,
                                                 const std::vector<bool>& chosen = {},
                                                 const std::vector<bool>& filled = {}) const;
  /// For each task, whether later rows can add no example to its answer.
  [[nodiscard]] std::vector<bool> Filled(Answers& answers) const;

  /// The columns that the tasks need, where no footer helps.
  [[nodiscard]] std::vector<ColumnRequest> Inputs() const;

  struct Step {
    const ScanTask* task = nullptr;
    FooterProof proof;
    std::optional<Program::Slot> filter;
    std::vector<Program::Slot> args;
    std::vector<Program::Slot> shown;
    std::vector<Program::Slot> by;
    std::vector<ColumnRequest> inputs;          ///< All of them.
    std::vector<ColumnRequest> counted_inputs;  ///< Without those that only examples need.
    bool shares_complete_rows = false;
  };

 private:
  Result<Step> Compile(const ScanTask& task);
  void FindSharedRows();
  /// Flags for `Measure`, which part the chosen tasks into sets that have no column in common.
  [[nodiscard]] std::vector<std::vector<bool>> IndependentSets(
      const std::vector<bool>& chosen) const;

  Program program_;
  std::vector<Result<Step>> steps_;
  const ScanOptions& options_;
};

}  // namespace fireline
