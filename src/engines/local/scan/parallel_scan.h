#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "engines/local/scan/scan_plan.h"

namespace fireline {

using ChunkMeasurer = std::function<Result<Answers>(Chunk&)>;
/// Returns whether it wants more.
using AnswerSink = std::function<bool(std::size_t file, Answers)>;

/// Measures a chunk per thread, and hands their answers to `take` one at a time, in file order.
/// The caller finishes the scan.
Status MeasureChunks(TableScan& scan, const ScanOptions& options, const ChunkMeasurer& measure,
                     const AnswerSink& take);

void SettleAnswers(Answers& answers, int threads);

/// Answers all the tasks in one pass, a chunk per thread. Chunks' states are merged in file
/// order, so the answers do not depend on the number of threads. They are not yet settled.
///
/// The scan ends early once `enough` is true of the answers so far.
Result<Answers> RunScan(Table& table, std::span<const ScanTask> tasks, const ScanOptions& options,
                        const std::function<bool(const Answers&)>& enough = nullptr);

}  // namespace fireline
