#include "engines/local/scan/parallel_scan.h"

#include <algorithm>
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
  ParallelScan(Table& table, std::span<const ScanTask> tasks, const ScanOptions& options,
               const std::function<bool(const Answers&)>& enough)
      : options_(options),
        enough_(enough),
        plan_(tasks, options.use_footers),
        scan_(table.StartScan(options.files)),
        total_(plan_.EmptyAnswers()) {}

  Result<Answers> Run() {
    ParallelFor(options_.threads, options_.threads, [&](std::size_t) {
      try {
        while (WaitForRoom() && MeasureNextChunk()) {
        }
      } catch (...) {
        Stop();  // The others must not wait for a chunk that will never come.
        throw;
      }
    });
    if (total_ && !stopped_) FIRELINE_TRY(scan_->Finish());
    return std::move(total_);
  }

 private:
  struct Measured {
    Result<Answers> answers;
    std::int64_t bytes = 0;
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
        options_.stop.stop_requested() ? Fail(ErrorKind::kStopped, "stopped") : scan_->Next();
    exhausted_ = !chunk || !*chunk;
    lock.unlock();
    if (!chunk) {
      Deliver(position, {std::unexpected(chunk.error())});
    } else if (*chunk) {
      Chunk& rows = **chunk;
      Deliver(position, {plan_.Measure(rows, options_.file_names[rows.file()]), rows.bytes()});
    }
    return true;
  }

  /// Errors wait their turn too, so the one reported is the first in the files.
  void Deliver(std::size_t position, Measured measured) {
    const std::scoped_lock lock(merge_mutex_);
    waiting_.emplace(position, std::move(measured));
    while (!stopped_ && waiting_.contains(merged_)) {
      Measured next = std::move(waiting_.extract(merged_++).mapped());
      if (next.answers) {
        MergeAnswers(*std::move(next.answers));
      } else {
        total_ = std::move(next.answers);
      }
      stopped_ = !total_ || (enough_ && enough_(*total_));
      bytes_done_ += next.bytes;
    }
    merged_some_.notify_all();
    if (options_.on_progress && options_.bytes > 0) {
      options_.on_progress(
          std::min(1.0, static_cast<double>(bytes_done_) / static_cast<double>(options_.bytes)));
    }
  }

  void MergeAnswers(Answers later) {
    for (std::size_t i = 0; i < later.size(); ++i) {
      Result<GroupedStates>& answer = (*total_)[i];
      if (!answer) continue;
      const Status merged = later[i].and_then(
          [&](GroupedStates& states) { return Merge(*answer, std::move(states)); });
      if (!merged) answer = std::unexpected(merged.error());
    }
  }

  void Stop() {
    const std::scoped_lock lock(merge_mutex_);
    stopped_ = true;
    merged_some_.notify_all();
  }

  const ScanOptions& options_;
  const std::function<bool(const Answers&)>& enough_;
  const ScanPlan plan_;

  std::mutex scan_mutex_;
  std::unique_ptr<TableScan> scan_;
  std::size_t started_ = 0;
  bool exhausted_ = false;

  std::mutex merge_mutex_;
  std::condition_variable merged_some_;
  std::map<std::size_t, Measured> waiting_;
  std::size_t merged_ = 0;
  std::int64_t bytes_done_ = 0;
  bool stopped_ = false;
  Result<Answers> total_;
};

}  // namespace

Result<Answers> RunScan(Table& table, std::span<const ScanTask> tasks, const ScanOptions& options,
                        const std::function<bool(const Answers&)>& enough) {
  return ParallelScan(table, tasks, options, enough).Run();
}

}  // namespace fireline
