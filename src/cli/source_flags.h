#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/connection_flags.h"
#include "cli/stop_requests.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "fireline/source_options.h"

namespace fireline::cli {

/// SOURCE and the flags of every command that reads one.
class SourceFlags {
 public:
  void AddTo(CLI::App& command);

  /// As it was typed.
  [[nodiscard]] const std::string& source() const { return options_.source; }

  /// Fails on a flag whose value cannot be read. Opens no file, since one may be a pipe.
  [[nodiscard]] Status Validate() const;

  /// Calls `work` with the options, under a progress bar, the time limit and Ctrl-C.
  template <typename Work>
  auto Read(const Work& work) const -> decltype(work(SourceOptions{})) {
    SourceOptions options = FIRELINE_TRY(Options());
    options.connection = FIRELINE_TRY(connection_.Options());
    const StopRequests stops(FIRELINE_TRY(connection_.Timeout()));
    options.stop = stops.token();
    return [&] {
      ProgressBar progress;
      options.on_progress = [&](double share) { progress.Update(share); };
      return work(options);
    }()
               .transform_error([&](const Error& error) { return stops.Explain(error); });
  }

 private:
  void AddReadFlags(CLI::App& command);
  [[nodiscard]] Result<SourceOptions> Options() const;

  SourceOptions options_;
  ConnectionFlags connection_;
  std::vector<std::string> parameters_;
  std::optional<std::string> now_;
  std::map<std::string, std::optional<std::string>> read_settings_;
  std::vector<std::string> nulls_;
  std::vector<std::string> types_;
};

}  // namespace fireline::cli
