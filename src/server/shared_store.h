#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "server/http/message.h"
#include "store/file_store.h"

namespace fireline::server {

/// One store file for all of a server's threads. Work takes a `FileStore&` and gives a `Refusable`.
class SharedStore {
 public:
  explicit SharedStore(FileStore store) : store_(std::move(store)) {}

  /// Lets `work` see one state of the file.
  template <class Work>
  auto Read(const Work& work) {
    return Through(&SharedStore::RunReading, work);
  }

  /// Returns once what `work` wrote is on disk, or has been undone since it refused. Writes that
  /// waited together share one transaction, and so one sync; `work` may run on another's thread.
  template <class Work>
  auto Write(const Work& work) {
    return Through(&SharedStore::RunWriting, work);
  }

 private:
  using Step = std::function<Refusable<void>()>;

  struct PendingWrite {
    const Step& step;
    std::optional<Refusable<void>> outcome;
  };

  template <class Work, class Outcome = std::invoke_result_t<Work, FileStore&>>
  Outcome Through(Refusable<void> (SharedStore::*run)(const Step&), const Work& work) {
    std::optional<Outcome> outcome;
    const Refusable<void> done = (this->*run)([&]() -> Refusable<void> {
      if (outcome.emplace(work(store_))) return {};
      return std::unexpected(outcome->error());
    });
    if (!done) return std::unexpected(done.error());
    return *std::move(outcome);
  }

  Refusable<void> RunReading(const Step& step);
  Refusable<void> RunWriting(const Step& step);
  void Commit(const std::vector<PendingWrite*>& writes);

  std::mutex store_mutex_;  ///< Also guards the outcome of each pending write.
  FileStore store_;
  std::mutex queue_mutex_;
  std::vector<PendingWrite*> queue_;
};

}  // namespace fireline::server
