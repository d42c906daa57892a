#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "store/run_store.h"

namespace fireline::cli {

/// The flags that the verbs of `history` share. They may stand before the verb or after it.
class HistoryFlags {
 public:
  /// `--store` and `--format`.
  void AddStoreTo(CLI::App& command);
  /// `--dataset` and `--tag`.
  void AddDatasetTo(CLI::App& command);
  /// `--since`, `--until` and `--last`.
  void AddPeriodTo(CLI::App& command);

  [[nodiscard]] const std::string& store() const { return store_; }
  [[nodiscard]] bool json() const { return format_ == "json"; }
  [[nodiscard]] Result<std::unique_ptr<RunStore>> Open() const;
  /// The flags as they were given.
  [[nodiscard]] Result<RunFilter> Filter() const;
  /// The same, but a dataset that is named must be in the store.
  [[nodiscard]] Result<RunFilter> FilterIn(RunStore& store) const;
  /// The same, with a dataset: the one that is named, or else the store's only one.
  [[nodiscard]] Result<RunFilter> FilterOfOneDataset(RunStore& store) const;

 private:
  std::string store_;
  std::string format_ = "table";
  std::optional<std::string> dataset_;
  std::vector<std::string> tags_;
  std::optional<std::string> since_;
  std::optional<std::string> until_;
  std::optional<std::int64_t> last_;
};

/// A verb of `history`. Its constructor adds its flags to `parser()`.
class HistoryVerb : public Subcommand {
 public:
  HistoryVerb(CLI::App& history, HistoryFlags& flags, const std::string& name,
              const std::string& summary);

 protected:
  [[nodiscard]] const HistoryFlags& flags() const { return *flags_; }
  /// Writes the verb's output, and gives the exit code of success.
  static Result<ExitCode> Print(std::string_view output);

 private:
  const HistoryFlags* flags_;
};

// Each verb is in a file of its own, and has a line in history_command.cc.

std::unique_ptr<HistoryVerb> MakeListVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeShowVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeMetricVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeCompareVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeExcludeVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeIncludeVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakePruneVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeBackfillVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeBacktestVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeImportVerb(CLI::App& history, HistoryFlags& flags);

}  // namespace fireline::cli
