#include "server/lineage_intake.h"

#include "core/error.h"

namespace fireline::server {
namespace {

/// An application that is killed never ends.
constexpr std::size_t kMostOpenApplications = 1000;

}  // namespace

LineageIntake::LineageIntake(const lineage::Settings& settings,
                             const std::function<void(const std::string&)>& log)
    : publisher_({.destinations = settings, .outbox = publish::OutboxOf(settings), .log = log}),
      reader_(settings, publisher_) {}

Result<std::vector<StoredWrite>> LineageIntake::Take(const Json& lines) {
  const std::scoped_lock lock(mutex_);
  if (reader_.open_applications() > kMostOpenApplications) reader_.Finish();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (const Status read = reader_.ReadLine(lines[i]); !read)
      return UsageError("lines[{}]: {}", i, read.error().message);
  }
  return publisher_.TakeWrites();
}

void LineageIntake::Deliver() {
  const std::scoped_lock lock(mutex_);
  if (const Status sent = publisher_.Flush(); !sent) publisher_.Warn(sent.error().message);
}

}  // namespace fireline::server
