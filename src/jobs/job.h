#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"
#include "core/json.h"

namespace fireline::jobs {

/// A job's `meta.json`. It stays JSON, so that fields which another program wrote are kept.
using Record = Json;

inline constexpr int kRecordVersion = 1;

template <class... Args>
std::unexpected<Error> JobError(fmt::format_string<Args...> format, Args&&... args) {
  return Fail(ErrorKind::kJob, format, std::forward<Args>(args)...);
}

/// Whether it has succeeded, failed or been cancelled. No later change undoes that.
bool IsOver(const Record& record);
/// Gives a record that is not over its last state, at the present time.
void End(Record& record, std::string_view state, std::optional<int> exit_code);

/// In local time, to the second and with the offset, as scq writes it.
std::string RecordTime(std::int64_t micros);
std::optional<std::int64_t> TimeIn(const Record& record, std::string_view key);

/// One job's folder. Any number of processes may use it at once.
class Job {
 public:
  explicit Job(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] std::string id() const { return folder_.filename(); }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path record_file() const { return folder_ / "meta.json"; }
  [[nodiscard]] std::filesystem::path log_file() const { return folder_ / "out.log"; }
  /// Locked for as long as the worker lives. Jobs of scq have none.
  [[nodiscard]] std::filesystem::path lifeline_file() const { return folder_ / "worker.lock"; }

  Status Create(const Record& fields) const;
  /// As it is stored, which may be out of date: see `Reconcile`.
  [[nodiscard]] Result<Record> Read() const;
  /// Changes the record unless the job is over, and gives it as it then is.
  Result<Record> Update(const std::function<void(Record&)>& change) const;

 private:
  [[nodiscard]] Result<Record> Parse(std::string_view text) const;

  std::filesystem::path folder_;
};

}  // namespace fireline::jobs
