#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "agent/agent.h"
#include "cli/connection_flags.h"

namespace fireline::cli {

/// The flags and variables of `fireline agent`.
class AgentFlags {
 public:
  void AddTo(CLI::App& command);

  [[nodiscard]] bool wants_json() const { return format_ != "table"; }
  [[nodiscard]] bool only_flushes() const { return flush_; }
  [[nodiscard]] Result<std::optional<std::int64_t>> Timeout() const {
    return connection_.Timeout();
  }

  [[nodiscard]] Result<agent::Service> MakeService(const std::stop_token& stop) const;
  [[nodiscard]] Result<std::filesystem::path> SpoolFolder() const;
  [[nodiscard]] Result<agent::ConfigRequest> Request() const;
  [[nodiscard]] Result<agent::AgentOptions> Options(const std::stop_token& stop) const;

 private:
  [[nodiscard]] Result<agent::Engines> ChooseEngines(const std::stop_token& stop) const;

  agent::ServiceOptions service_;
  std::string token_file_;
  std::string request_timeout_ = "30s";
  std::string spool_;
  bool flush_ = false;
  agent::ConfigRequest request_;
  std::vector<std::string> config_parameters_;
  std::vector<std::string> engines_;
  std::string source_;
  std::string execution_type_ = "MANUAL";
  std::optional<std::string> now_;
  std::string format_ = "json";
  ConnectionFlags connection_;
};

}  // namespace fireline::cli
