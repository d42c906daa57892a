#include "cli/connection_flags.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include <CLI/CLI.hpp>

#include "cli/settings.h"
#include "cli/terminal.h"
#include "core/duration.h"
#include "core/environment.h"
#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"
#include "store/run_store.h"

namespace fireline::cli {
namespace {

/// A file's first line, or else the variable.
Result<std::string> Secret(const std::string& file, const char* variable) {
  if (file.empty()) return FromEnvironment(variable);
  std::ifstream lines(file);
  std::string line;
  if (!std::getline(lines, line)) {
    return UsageError("cannot read {}: {}", file,
                      lines.eof() ? "it is empty" : std::strerror(errno));
  }
  line = std::string(WithoutByteOrderMark(line));
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

}  // namespace

Result<std::int64_t> TimeLimit(std::string_view name, std::string_view text) {
  std::optional<std::int64_t> micros = ParseDuration(text);
  if (!micros) micros = ParseDuration(std::string(text) + 's');
  if (micros > 0) return *micros;
  return UsageError("{} takes a duration such as 30s or 5m, not {}", name, Quoted(text));
}

void ConnectionFlags::AddTo(CLI::App& command, const char* token_flag) {
  command.add_option("--timeout", timeout_, "Stop, on the server too, after this long: 30s, 5m")
      ->type_name("DURATION");
  const auto add = [&](const char* flag, std::string& value, const char* kind, const char* help) {
    command.add_option(flag, value, help)->type_name(kind)->group("SERVERS");
  };
  add("--connect-timeout", connect_timeout_, "DURATION", "Or $SCQ_CONNECT_TIMEOUT; 10s by default");
  add(token_flag, token_file_, "FILE", "A bearer token; or $FIRELINE_TOKEN");
  add("--password-file", password_file_, "FILE", "Trino's password; or $FIRELINE_PASSWORD");
  add("--ca-file", ca_file_, "FILE", "Certificates to trust; or $FIRELINE_CA_FILE");
}

Result<ConnectionOptions> ConnectionFlags::Options() const {
  ConnectionOptions options;
  options.token =
      FIRELINE_TRY(Secret(SettingOf(token_file_, "FIRELINE_TOKEN_FILE"), "FIRELINE_TOKEN"));
  options.password = FIRELINE_TRY(
      Secret(SettingOf(password_file_, "FIRELINE_PASSWORD_FILE"), "FIRELINE_PASSWORD"));
  options.ca_file = SettingOf(ca_file_, "FIRELINE_CA_FILE");
  if (const std::string limit = SettingOf(connect_timeout_, "SCQ_CONNECT_TIMEOUT");
      !limit.empty()) {
    options.connect_timeout = FIRELINE_TRY(TimeLimit("the connect time-out", limit));
  }
  return options;
}

Result<std::optional<std::int64_t>> ConnectionFlags::Timeout() const {
  if (timeout_.empty()) return std::nullopt;
  return TimeLimit("--timeout", timeout_);
}

std::vector<std::string> ConnectionFlags::AsArguments() const {
  std::vector<std::string> args = {"--timeout=" + timeout_, "--connect-timeout=" + connect_timeout_,
                                   "--token-file=" + token_file_,
                                   "--password-file=" + password_file_, "--ca-file=" + ca_file_};
  std::erase_if(args, [](const std::string& arg) { return arg.find('=') + 1 == arg.size(); });
  return args;
}

Result<std::string> ServerToken(const std::string& file) {
  const std::string path = SettingOf(file, "FIRELINE_SERVER_TOKEN_FILE");
  std::string token(TrimBlanks(FIRELINE_TRY(Secret(path, "FIRELINE_SERVER_TOKEN"))));
  if (token.empty() && !path.empty()) return UsageError("the first line of {} is empty", path);
  return token;
}

Result<ConnectionOptions> StoreConnection(const std::string& store) {
  if (!IsStoreUrl(store)) return ConnectionOptions();
  return ConnectionOptions{.token = FIRELINE_TRY(ServerToken()),
                           .ca_file = FromEnvironment("FIRELINE_SERVER_CA_FILE")};
}

}  // namespace fireline::cli
