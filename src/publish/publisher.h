#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lineage/application_reader.h"
#include "publish/checked.h"
#include "publish/datahub/data_job.h"
#include "publish/dispatcher.h"
#include "store/runs.h"

namespace fireline::publish {

struct PublisherOptions {
  /// What to do for settings that name no destination.
  enum class Otherwise { kNothing, kPrint, kLocalDataHub };

  std::optional<Format> only;  ///< By default, each that the settings have a destination for.
  Otherwise otherwise = Otherwise::kNothing;
  /// If set, only these settings choose destinations, and a job's own do not.
  std::optional<Settings> destinations;
  bool logs_proposals = false;
  std::filesystem::path outbox;
  std::function<void(const std::string&)> log;
};

/// Turns lineage and verdicts into messages, and gathers what is to be stored or printed.
class Publisher final : public lineage::Consumer {
 public:
  explicit Publisher(PublisherOptions options);

  void OnExecution(const lineage::Application& application,
                   const lineage::Execution& execution) override;
  void OnLast(const lineage::Application& application) override;
  void Warn(const std::string& warning) override { options_.log(warning); }

  /// Fails unless the settings name a destination, and one that can work.
  Status RequireDestination(const Settings& settings);
  void Publish(const Checked& checked, const Settings& settings);

  /// Sends what has gathered. The error is that of the delivery, or of settings that cannot work.
  Status Flush();
  std::vector<StoredWrite> TakeWrites() { return std::exchange(writes_, {}); }
  /// The messages that had no destination, as a file would hold them.
  std::string TakePrinted();

 private:
  [[nodiscard]] bool HasDestination(Format format, const Settings& settings) const;
  [[nodiscard]] bool Wants(Format format, const Settings& settings) const;
  void Post(Format format, const Settings& settings, std::vector<Json> messages);

  PublisherOptions options_;
  Dispatcher dispatcher_;
  std::map<std::string, DataJob> coalesced_;  ///< By the application's run.
  std::vector<StoredWrite> writes_;
  std::vector<Json> printed_;
  Status settings_fault_;
};

/// `spark.fireline.outbox`, or else `$FIRELINE_OUTBOX`, or else a folder in the user's home.
std::filesystem::path OutboxOf(const Settings& settings);

}  // namespace fireline::publish
