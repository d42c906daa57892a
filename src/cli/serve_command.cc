#include <cstdio>
#include <string>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/conf_flags.h"
#include "cli/connection_flags.h"
#include "cli/flag_values.h"
#include "cli/output.h"
#include "cli/stop_requests.h"
#include "cli/terminal.h"
#include "core/calendar.h"
#include "core/clock.h"
#include "core/environment.h"
#include "core/error.h"
#include "core/text.h"
#include "server/server.h"

namespace fireline::cli {
namespace {

constexpr const char* kServeFooter = R"(Examples:
  fireline serve --store runs.db
  fireline serve --store runs.db --host 0.0.0.0 --token-file token --tls-cert c.pem --tls-key k.pem
  fireline history --store http://localhost:8000)";

void LogLine(const std::string& line) {
  const std::int64_t now = MicrosNow();
  std::fputs(fmt::format("{} {}\n", FormatInstant(now - (now % kMicrosPerSecond)), line).c_str(),
             stderr);
}

class ServeCommand : public Subcommand {
 public:
  explicit ServeCommand(CLI::App& program);

  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  server::ServerOptions options_;
  ConfFlags conf_;
  std::string token_file_;
};

ServeCommand::ServeCommand(CLI::App& program)
    : Subcommand(program, "serve", "Hand suites to agents, and keep their results") {
  parser().footer(kServeFooter);
  const auto add = [&](const char* flag, auto& target, const char* value, const char* help) {
    return parser().add_option(flag, target, help)->type_name(value)->check(RefuseEmpty);
  };
  server::ListenOptions& listen = options_.listen;
  add("--store", options_.store, "FILE", "Keeps the tables, suites and runs")->required();
  add("--host", listen.host, "ADDRESS", "127.0.0.1 by default; any but loopback needs a token");
  add("--port", listen.port, "N", "8000 by default; 0 picks a free one")
      ->check(CLI::Range(0, 65535).description(""));
  add("--token-file", token_file_, "FILE", "What clients must show; or $FIRELINE_SERVER_TOKEN");
  CLI::Option* certificate =
      add("--tls-cert", listen.certificate_file, "FILE", "Serve HTTPS with this chain, in PEM");
  certificate->needs(add("--tls-key", listen.key_file, "FILE", "Its key")->needs(certificate));
  add("--max-body", listen.max_body, "SIZE", "The largest request; 32MB by default")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(std::size_t{1}, std::size_t{1} << 30).description(""));
  add("--discovery-hub", options_.hub_url, "URL", "Take the ids of tables from this service");
  conf_.AddTo(parser(), "LINEAGE");
}

Result<ExitCode> ServeCommand::Run() {
  options_.token = FIRELINE_TRY(ServerToken(token_file_));
  options_.lineage = FIRELINE_TRY(conf_.Settings());
  options_.hub_connection = {
      .token = std::string(TrimBlanks(FromEnvironment("FIRELINE_HUB_TOKEN"))),
      .ca_file = FromEnvironment("FIRELINE_HUB_CA_FILE")};
  options_.on_listening = [](const std::string& url) {
    return WriteStandardOutput(fmt::format("Listening on {}\n", url));
  };
  options_.log = LogLine;
  const StopRequests stops(std::nullopt);
  options_.stop = stops.token();
  FIRELINE_TRY(server::Serve(options_));
  return kPassed;
}

}  // namespace

std::unique_ptr<Command> MakeServeCommand(CLI::App& program) {
  return std::make_unique<ServeCommand>(program);
}

}  // namespace fireline::cli
