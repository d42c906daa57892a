#include "server/shared_store.h"

#include <exception>

#include "core/error.h"

namespace fireline::server {

Refusable<void> SharedStore::RunReading(const Step& step) {
  const std::scoped_lock lock(store_mutex_);
  Refusable<void> outcome;
  FIRELINE_TRY(store_.Read([&] {
    outcome = step();
    return Status();
  }));
  return outcome;
}

Refusable<void> SharedStore::RunWriting(const Step& step) {
  PendingWrite write{step};
  {
    const std::scoped_lock lock(queue_mutex_);
    queue_.push_back(&write);
  }
  const std::scoped_lock lock(store_mutex_);
  if (!write.outcome) {
    std::unique_lock queue_lock(queue_mutex_);
    const std::vector<PendingWrite*> waiting = std::exchange(queue_, {});
    queue_lock.unlock();
    Commit(waiting);
  }
  return *write.outcome;
}

void SharedStore::Commit(const std::vector<PendingWrite*>& writes) {
  const auto attempt = [](PendingWrite& write) -> Status {
    write.outcome = write.step();
    if (*write.outcome) return {};
    const Refusal& refusal = write.outcome->error();
    const ErrorKind kind = refusal.status < 500 ? ErrorKind::kUsage : ErrorKind::kSource;
    return std::unexpected(Error{kind, refusal.reason, refusal.status == 503});
  };
  Status committed;
  try {
    committed = store_.Write([&]() -> Status {
      for (PendingWrite* write : writes) {
        const Status written = store_.Write([&] { return attempt(*write); });
        // A refusal undoes only its own write. After a fault of the disk, SQLite may have undone
        // all.
        if (!written && written.error().kind != ErrorKind::kUsage) return written;
      }
      return {};
    });
  } catch (const std::exception& error) {
    committed = EvaluationError("internal error: {}", error.what());
  }
  if (committed) return;
  for (PendingWrite* write : writes) write->outcome = std::unexpected(Refusal(committed.error()));
}

}  // namespace fireline::server
