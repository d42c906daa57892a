#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "agent/service.h"

namespace fireline::agent {

/// What became of one suite's results.
struct Delivery {
  enum class State {
    kSaved,
    kWaiting,   ///< In the spool, for a later run.
    kRejected,  ///< In the spool's `rejected` folder, for a person.
    kLost,      ///< Neither the service nor the spool would take them.
  };

  std::string suite;
  State state = State::kSaved;
  std::string reason;  ///< Why they are not saved, and where they are.
  bool service_is_away = false;
};

/// `$FIRELINE_SPOOL`, or a folder of the user's state.
Result<std::filesystem::path> DefaultSpoolFolder();

/// A folder of results that a service has yet to take, one file each; docs/agent.md has the format.
/// Any number of threads and processes may share it: whoever sends a file holds a lock on it.
class Spool {
 public:
  /// The service must outlive it. Results for other services are left alone.
  Spool(std::filesystem::path folder, const Service& service)
      : folder_(std::move(folder)), service_(&service) {}

  /// Stores the results whole or not at all, and gives their file.
  [[nodiscard]] Result<std::filesystem::path> Add(const Submission& submission) const;

  /// Sends a file that `Add` made, unless another agent already has.
  [[nodiscard]] Delivery Send(const std::filesystem::path& file, const std::string& suite) const;

  /// Sends what waits, oldest first, apart from what another agent is sending.
  [[nodiscard]] Result<std::vector<Delivery>> Flush() const;

 private:
  [[nodiscard]] Delivery SendLocked(const std::filesystem::path& file,
                                    const Submission& submission) const;
  [[nodiscard]] Delivery SetAside(const std::filesystem::path& file, const std::string& suite,
                                  const std::string& reason) const;

  std::filesystem::path folder_;
  const Service* service_;
};

}  // namespace fireline::agent
