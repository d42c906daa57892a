#include "engines/local/scan/parallel_scan.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"

namespace fireline {
namespace {

class ParallelScan {
 public:
  ParallelScan(TableScan& scan, const ScanOptions& options, const ChunkMeasurer& measure,
               const AnswerSink& take)
      : options_(options), measure_(measure), take_(take), scan_(scan) {}

  Status Run() {
    ParallelFor(options_.threads, options_.threads, [&](std::size_t) {
      try {
        while (WaitForRoom() && MeasureNextChunk()) {
        }
      } catch (...) {
        Stop();  // The others must not wait for a chunk that will never come.
        throw;
      }
    });
    return status_;
  }

 private:
  struct Measured {
    Result<Answers> answers;
    std::int64_t bytes = 0;
    std::size_t file = 0;
  };

  /// Bounds the states that wait in memory behind one slow chunk.
  bool WaitForRoom() {
    std::unique_lock lock(merge_mutex_);
    merged_some_.wait(lock,
                      [&] { return stopped_ || std::ssize(waiting_) < 4 * options_.threads; });
    return !stopped_;
  }

  bool MeasureNextChunk() {
    std::unique_lock lock(scan_mutex_);
    if (exhausted_) return false;
    const std::size_t position = started_++;
    Result<std::unique_ptr<Chunk>> chunk =
        options_.stop.stop_requested() ? Stopped() : scan_.Next();
    exhausted_ = !chunk || !*chunk;
    lock.unlock();
    if (!chunk) {
      Deliver(position, {std::unexpected(chunk.error())});
    } else if (*chunk) {
      Chunk& rows = **chunk;
      Deliver(position, {measure_(rows), rows.bytes(), rows.file()});
    }
    return true;
  }

  /// Errors wait their turn too, so the one reported is the first in the files.
  void Deliver(std::size_t position, Measured measured) {
    const std::scoped_lock lock(merge_mutex_);
    waiting_.emplace(position, std::move(measured));
    while (!stopped_ && waiting_.contains(merged_)) {
      Measured next = std::move(waiting_.extract(merged_++).mapped());
      if (!next.answers) status_ = std::unexpected(next.answers.error());
      stopped_ = !status_ || !take_(next.file, *std::move(next.answers));
      bytes_done_ += next.bytes;
    }
    merged_some_.notify_all();
    if (options_.on_progress && options_.bytes > 0) {
      options_.on_progress(
          std::min(1.0, static_cast<double>(bytes_done_) / static_cast<double>(options_.bytes)));
    }
  }

  void Stop() {
    const std::scoped_lock lock(merge_mutex_);
    stopped_ = true;
    merged_some_.notify_all();
  }

  const ScanOptions& options_;
  const ChunkMeasurer& measure_;
  const AnswerSink& take_;

  std::mutex scan_mutex_;
  TableScan& scan_;
  std::size_t started_ = 0;
  bool exhausted_ = false;

  std::mutex merge_mutex_;
  std::condition_variable merged_some_;
  std::map<std::size_t, Measured> waiting_;
  std::size_t merged_ = 0;
  std::int64_t bytes_done_ = 0;
  bool stopped_ = false;
  Status status_;
};

/// More than one if the chunk exceeds a thread's share of the source, as a file of one row group
/// does, or if it is the last, beside which the other threads would soon be idle.
int ThreadsFor(const Chunk& chunk, std::int64_t bytes_after, const ScanOptions& options) {
  constexpr std::int64_t kFewestRowsToShare = 100'000;
  if (chunk.rows() <= kFewestRowsToShare || options.bytes <= 0) return 1;
  // What follows the last one is footers.
  if (std::abs(bytes_after) < chunk.bytes() / 2) return options.threads;
  const double share = static_cast<double>(chunk.bytes()) / static_cast<double>(options.bytes);
  return static_cast<int>(std::ceil(std::clamp(share, 0.0, 1.0) * options.threads));
}

}  // namespace

Status MeasureChunks(TableScan& scan, const ScanOptions& options, const ChunkMeasurer& measure,
                     const AnswerSink& take) {
  return ParallelScan(scan, options, measure, take).Run();
}

void SettleAnswers(Answers& answers, int threads) {
  for (Result<GroupedStates>& states : answers) {
    if (!states) continue;
    for (auto& [group, state] : *states) Settle(state, threads);
  }
}

Result<Answers> RunScan(Table& table, std::span<const ScanTask> tasks, const ScanOptions& options,
                        const std::function<bool(const Answers&)>& enough) {
  const ScanPlan plan(tasks, options);
  const std::unique_ptr<TableScan> scan = table.StartScan(options.files);
  Answers total = plan.EmptyAnswers();
  bool has_enough = false;
  std::mutex filled_mutex;
  std::vector<bool> filled;
  std::atomic bytes_left = options.bytes;
  const auto measure = [&](Chunk& chunk) {
    std::unique_lock lock(filled_mutex);
    const auto filled_before = auto(filled);  // A copy, for use after the lock.
    lock.unlock();
    const std::string& file = options.file_names[chunk.file()];
    if (const int threads = ThreadsFor(chunk, bytes_left -= chunk.bytes(), options); threads > 1)
      return plan.MeasureByColumns(chunk, file, threads, {}, filled_before);
    return plan.Measure(chunk, file, {}, filled_before);
  };
  const auto take = [&](std::size_t /*file*/, Answers later) {
    MergeAnswers(total, std::move(later));
    const std::scoped_lock lock(filled_mutex);
    filled = plan.Filled(total);
    has_enough = enough && enough(total);
    return !has_enough;
  };
  FIRELINE_TRY(MeasureChunks(*scan, options, measure, take));
  if (!has_enough) FIRELINE_TRY(scan->Finish());
  return total;
}

}  // namespace fireline
