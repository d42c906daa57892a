#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/job.h"

namespace fireline::jobs {

/// The folder of jobs, which scq may share.
class Registry {
 public:
  struct Listing {
    std::vector<std::pair<Job, Record>> jobs;  ///< Reconciled, and newest first.
    std::vector<std::string> faults;           ///< Why each of the others could not be read.
  };

  explicit Registry(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// An empty folder under a new id, which only this user can open.
  [[nodiscard]] Result<Job> Reserve() const;
  /// `id` may be any text: it never leads out of the registry.
  [[nodiscard]] Result<Job> Find(std::string_view id) const;
  [[nodiscard]] Result<Listing> List() const;
  /// Removes the jobs that were over before a time, and gives their ids.
  [[nodiscard]] Result<std::vector<std::string>> Prune(std::int64_t before) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace fireline::jobs
