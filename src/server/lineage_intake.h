#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "lineage/spool_reader.h"
#include "publish/publisher.h"

namespace fireline::server {

/// Takes the lines that listeners post. Thread-safe.
class LineageIntake {
 public:
  /// Only `settings` say where lineage is passed on to: a client could name any file or host.
  LineageIntake(const lineage::Settings& settings,
                const std::function<void(const std::string&)>& log);

  /// Gives what is to be stored.
  Result<std::vector<StoredWrite>> Take(const Json& lines);
  /// Passes on what has been taken. A failure is logged, and the messages stay in the outbox.
  void Deliver();

 private:
  std::mutex mutex_;
  publish::Publisher publisher_;
  lineage::SpoolReader reader_;
};

}  // namespace fireline::server
