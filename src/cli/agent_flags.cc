#include "cli/agent_flags.h"

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "cli/settings.h"
#include "cli/terminal.h"
#include "core/clock.h"
#include "core/environment.h"
#include "core/error.h"
#include "engines/connect.h"

namespace fireline::cli {

void AgentFlags::AddTo(CLI::App& command) {
  std::string group = "OPTIONS";
  const auto add = [&](const char* flag, auto& target, const char* value, const char* help) {
    return command.add_option(flag, target, help)
        ->type_name(value)
        ->check(RefuseEmpty)
        ->allow_extra_args(false)
        ->group(group);
  };
  add("--url", service_.url, "URL", "The DQ service, such as http://dq:8000/api/v1/spark");
  add("--catalog", request_.name.catalog, "NAME", "The table's catalog");
  add("--schema", request_.name.schema, "NAME", "Its schema");
  add("--table", request_.name.table, "NAME", "Its name");
  add("--table-id", request_.table_id, "N", "The table, by the service's id");
  add("--suite-id", request_.suite_id, "N", "Only this suite; alone, on each of its tables");
  add("--engine", engines_, "URL",
      "sc://HOST:PORT, trino://USER@HOST:PORT, or each; or $SPARK_REMOTE");
  add("--source", source_, "PATH", "Local files that stand for the table, in place of an engine");
  add("--execution-type", execution_type_, "TYPE", "MANUAL, the default, or SCHEDULED")
      ->transform(CLI::IsMember({"MANUAL", "SCHEDULED"}, CLI::ignore_case).description(""));
  add("--now", now_, "TIME", "The time of the run, and the clock that rules see");
  add("--format", format_, "FORMAT", "The statistics: json, the default, or table")
      ->check(OneOf({"json", "table"}));

  group = "THE SERVICE";
  add("--token-file", token_file_, "FILE", "Its bearer token; or $FIRELINE_SERVER_TOKEN");
  add("--server-ca-file", service_.ca_file, "FILE",
      "Certificates to trust; or $FIRELINE_SERVER_CA_FILE");
  add("--config-param", config_parameters_, "K=V",
      "One more parameter of the request for a config");
  add("--request-timeout", request_timeout_, "DURATION", "For each try of a call; 30s by default");
  add("--retries", service_.retries, "N", "How often to try a call again; 3 by default")
      ->check(CLI::Range(0, 100).description(""));
  add("--spool", spool_, "DIR", "Where results wait until they are saved; or $FIRELINE_SPOOL");
  command.add_flag("--flush", flush_, "Only send the results that wait there")->group(group);
  connection_.AddTo(command, "--engine-token-file");
}

Result<agent::Service> AgentFlags::MakeService(const std::stop_token& stop) const {
  if (service_.url.empty()) return UsageError("--url is needed (see --help)");
  agent::ServiceOptions options = service_;
  options.token = FIRELINE_TRY(ServerToken(token_file_));
  options.ca_file = SettingOf(options.ca_file, "FIRELINE_SERVER_CA_FILE");
  options.time_limit = std::chrono::ceil<std::chrono::milliseconds>(
      std::chrono::microseconds(FIRELINE_TRY(TimeLimit("--request-timeout", request_timeout_))));
  options.stop = stop;
  return agent::Service::At(std::move(options));
}

Result<std::filesystem::path> AgentFlags::SpoolFolder() const {
  if (!spool_.empty()) return spool_;
  return agent::DefaultSpoolFolder();
}

Result<agent::ConfigRequest> AgentFlags::Request() const {
  const auto& [catalog, schema, table] = request_.name;
  if (!request_.name.IsWhole() && !(catalog + schema + table).empty())
    return UsageError("--catalog, --schema and --table go together");
  if (table.empty() && !request_.table_id && !request_.suite_id && config_parameters_.empty())
    return UsageError("give --catalog, --schema and --table, or --table-id, or --suite-id");
  agent::ConfigRequest request = request_;
  for (const std::string& parameter : config_parameters_)
    request.more.push_back(FIRELINE_TRY(SplitPair(parameter, "--config-param takes K=V, and")));
  return request;
}

Result<agent::AgentOptions> AgentFlags::Options(const std::stop_token& stop) const {
  return agent::AgentOptions{FIRELINE_TRY(ChooseEngines(stop)), execution_type_,
                             FIRELINE_TRY(now_ ? TimeOfFlag("--now", *now_) : MicrosNow())};
}

Result<agent::Engines> AgentFlags::ChooseEngines(const std::stop_token& stop) const {
  std::vector<std::string> urls = engines_;
  if (const std::string remote = FromEnvironment("SPARK_REMOTE");
      urls.empty() && source_.empty() && !remote.empty()) {
    urls.emplace_back(remote);
  }
  const ConnectionOptions connection = FIRELINE_TRY(connection_.Options());
  agent::Engines engines{.files = source_, .stop = stop};
  for (const std::string& url : urls) {
    const std::optional<Dialect> dialect = FIRELINE_TRY(DialectOfEngine(url));
    if (!dialect && source_.empty()) return UsageError("the local engine needs --source PATH");
    if (!dialect) continue;
    if (!source_.empty()) return UsageError("--source is read here, so it goes with no server");
    agent::Engines::Connector& connector =
        dialect == Dialect::kSpark ? engines.spark : engines.trino;
    if (connector) return UsageError("--engine takes one Spark and one Trino at most");
    connector = [=] { return Connect(url, connection, stop); };
  }
  if (urls.empty() && source_.empty())
    return UsageError("say where the data is: --engine URL, $SPARK_REMOTE or --source PATH");
  return engines;
}

}  // namespace fireline::cli
