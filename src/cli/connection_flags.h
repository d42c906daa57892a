#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/connection_options.h"
#include "fireline/error.h"

namespace CLI {
class App;
}  // namespace CLI

namespace fireline::cli {

/// Microseconds. A bare number is seconds.
Result<std::int64_t> TimeLimit(std::string_view name, std::string_view text);

/// The flags and variables of every command that can reach a server. Secrets come from the
/// environment or from files, never from arguments, which other users can see.
class ConnectionFlags {
 public:
  void AddTo(CLI::App& command, const char* token_flag = "--token-file");

  [[nodiscard]] Result<ConnectionOptions> Options() const;
  /// Microseconds.
  [[nodiscard]] Result<std::optional<std::int64_t>> Timeout() const;
  /// The flags that were given, for another command.
  [[nodiscard]] std::vector<std::string> AsArguments() const;

 private:
  std::string token_file_;
  std::string password_file_;
  std::string ca_file_;
  std::string connect_timeout_;
  std::string timeout_;
};

/// The token of a Fireline server: the first line of `file`, or else from the environment.
Result<std::string> ServerToken(const std::string& file = {});

/// How to reach the store, if it is a server. The flags above are for the engine.
Result<ConnectionOptions> StoreConnection(const std::string& store);

}  // namespace fireline::cli
