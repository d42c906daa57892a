#include "dq_agent.h"

#include "agent/agent.h"
#include "agent/summary.h"
#include "core/clock.h"
#include "engines/connect.h"
#include "options.h"

namespace fireline::python {
namespace {

agent::ServiceOptions ServiceOptionsOf(const Given& given, const Caller& caller) {
  return {.url = given.Text("url"),
          .token = given.Text("server_token"),
          .ca_file = given.Text("server_ca_file"),
          .stop = caller.stop()};
}

agent::Engines EnginesOf(const SourceOptions& rows, const std::string& trino) {
  agent::Engines engines{.stop = rows.stop, .data = rows.data, .spark_has_rows = true};
  if (rows.data) engines.files = rows.name;
  if (rows.own_session) engines.spark = rows.own_session;
  if (!trino.empty()) engines.trino = [&] { return Connect(trino, rows.connection, rows.stop); };
  return engines;
}

}  // namespace

nb::str FetchConfig(nb::handle settings) {
  const Given given(settings);
  Caller caller;
  const agent::ServiceOptions service = ServiceOptionsOf(given, caller);
  agent::ConfigRequest request;
  for (const nb::handle pair : given["parameters"])
    request.more.emplace_back(TextOf(pair[0]), TextOf(pair[1]));
  return ToPython(caller.Run([&]() -> Result<std::string> {
    return FIRELINE_TRY(agent::Service::At(service)).FetchConfig(request);
  }));
}

nb::tuple RunAgent(nb::handle settings) {
  const Given given(settings);
  Caller caller;
  SourceOptions rows;
  const auto open = TakeSource(given, caller, rows);
  const agent::ServiceOptions service_options = ServiceOptionsOf(given, caller);
  const std::string config = given.Text("config");
  const std::string trino = given.Text("trino");
  const std::string execution_type = given.Text("execution_type");
  const agent::AgentRun run = caller.Run([&]() -> Result<agent::AgentRun> {
    FIRELINE_TRY(open());
    std::vector<agent::TableConfig> tables = FIRELINE_TRY(agent::ReadConfig(config, {}));
    for (agent::TableConfig& table : tables) {
      // The caller has loaded the rows, with any limit.
      table.quality_query = rows.query;
      table.is_read_through_trino = false;
      table.scan_limit.reset();
    }
    const agent::Service service = FIRELINE_TRY(agent::Service::At(service_options));
    const agent::Spool spool(FIRELINE_TRY(agent::DefaultSpoolFolder()), service);
    std::ignore = spool.Flush();  // What earlier runs left is not this run's fault.
    return agent::RunAndSave(tables, {EnginesOf(rows, trino), execution_type, MicrosNow()}, service,
                             spool);
  });
  nb::list notes;
  for (const std::string& note : run.notes) notes.append(ToPython(note));
  nb::list failures;
  for (const agent::SuiteRun& suite : run.suites) {
    if (!suite.results) {
      failures.append(ToPython(suite.key + ": " + suite.results.error().message));
    } else if (suite.delivery && suite.delivery->state != agent::Delivery::State::kSaved) {
      failures.append(ToPython(suite.key + ": not saved: " + suite.delivery->reason));
    }
  }
  return nb::make_tuple(ToPython(agent::SummaryJson(run)), notes, failures);
}

}  // namespace fireline::python
