#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engines/local/scan/scan_plan.h"
#include "fireline/check.h"

namespace fireline {

struct ScanOptions {
  std::vector<std::size_t> files;       ///< Which of the table's files to read.
  std::vector<std::string> file_names;  ///< What to call each of the table's files in a place.
  std::int64_t bytes = 0;               ///< The size of the files to read, for progress.
  int threads = 1;
  bool use_footers = true;
  ProgressCallback on_progress;
  std::stop_token stop;
  std::shared_ptr<Overflow> overflow;  ///< Null to keep every state in memory.
};

using ChunkMeasurer = std::function<Result<Answers>(Chunk&)>;
/// Returns whether it wants more.
using AnswerSink = std::function<bool(std::size_t file, Answers)>;

/// Measures a chunk per thread, and hands their answers to `take` one at a time, in file order.
/// The caller finishes the scan.
Status MeasureChunks(TableScan& scan, const ScanOptions& options, const ChunkMeasurer& measure,
                     const AnswerSink& take);

/// Merges each task's states. A task keeps its first error.
void MergeAnswers(Answers& total, Answers later);

void SettleAnswers(Answers& answers, int threads);

/// Answers all the tasks in one pass, a chunk per thread. Chunks' states are merged in file
/// order, so the answers do not depend on the number of threads. They are not yet settled.
///
/// The scan ends early once `enough` is true of the answers so far.
Result<Answers> RunScan(Table& table, std::span<const ScanTask> tasks, const ScanOptions& options,
                        const std::function<bool(const Answers&)>& enough = nullptr);

}  // namespace fireline
