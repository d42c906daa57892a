#include <algorithm>
#include <array>
#include <cstdio>

#include <CLI/CLI.hpp>

#include "agent/agent.h"
#include "agent/summary.h"
#include "cli/agent_flags.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/stop_requests.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "core/text.h"
#include "report/json_writer.h"

namespace fireline::cli {
namespace {

constexpr const char* kAgentFooter = R"(Examples:
  fireline agent --url http://dq:8000/api/v1/spark --catalog lake --schema sales --table orders \
      --engine sc://spark:15002 --engine trino://ana@trino:8080
  fireline agent --url http://dq:8000/api/v1/spark --suite-id 93 --execution-type SCHEDULED
  fireline agent --url http://dq:8000/api/v1/spark --table-id 7 --source orders.parquet
  fireline agent --url http://dq:8000/api/v1/spark --flush

Exit codes:
  0  passed, and saved                  2  bad usage, a suite did not run, or results are not saved
  5  the data failed a rule             3  a statement that would write was refused
  1  a rule could not be evaluated)";

ExitCode WorseOf(ExitCode left, ExitCode right) {
  static constexpr std::array kRanks = {kPassed, kDataFailed, kNotEvaluated, kBadInput, kRefused};
  return std::ranges::find(kRanks, left) < std::ranges::find(kRanks, right) ? right : left;
}

class AgentCommand final : public Subcommand {
 public:
  explicit AgentCommand(CLI::App& program)
      : Subcommand(program, "agent",
                   "Run the suites that a DQ service holds, and save their results there") {
    parser().footer(kAgentFooter);
    flags_.AddTo(parser());
  }

  [[nodiscard]] bool FailsInJson() const override { return flags_.wants_json(); }

  [[nodiscard]] Result<ExitCode> Run() override {
    const StopRequests stops(FIRELINE_TRY(flags_.Timeout()));
    const agent::Service service = FIRELINE_TRY(flags_.MakeService(stops.token()));
    const agent::Spool spool(FIRELINE_TRY(flags_.SpoolFolder()), service);
    const Result<ExitCode> code = flags_.only_flushes() ? Flush(spool) : Work(service, spool);
    if (!stops.token().stop_requested()) return code;
    return std::unexpected(stops.Explain({ErrorKind::kStopped}));
  }

 private:
  void Note(const std::string& text) const {
    const std::string line = flags_.wants_json() ? JsonObject().Text("note", text).ToString()
                                                 : "fireline: " + Printable(text);
    std::fputs((line + '\n').c_str(), stderr);
  }

  [[nodiscard]] ExitCode Complain(const std::string& suite, Error error) const {
    error.message = fmt::format("{}: {}", suite, error.message);
    return ReportFatal(error, flags_.wants_json());
  }

  [[nodiscard]] ExitCode Complain(const agent::Delivery& delivery) const {
    using enum agent::Delivery::State;
    if (delivery.state == kSaved) return kPassed;
    return Complain(delivery.suite, {ErrorKind::kSource, "not saved: " + delivery.reason,
                                     delivery.state != kRejected});
  }

  [[nodiscard]] Result<ExitCode> Flush(const agent::Spool& spool) const {
    using enum agent::Delivery::State;
    const std::vector<agent::Delivery> deliveries = FIRELINE_TRY(spool.Flush());
    ExitCode code = kPassed;
    for (const agent::Delivery& delivery : deliveries) code = WorseOf(code, Complain(delivery));
    const auto count = [&](agent::Delivery::State state) {
      return std::ranges::count(deliveries, state, &agent::Delivery::state);
    };
    const std::string counts = flags_.wants_json()
                                   ? JsonObject()
                                         .CountIfAny("saved", count(kSaved))
                                         .CountIfAny("waiting", count(kWaiting))
                                         .CountIfAny("rejected", count(kRejected))
                                         .ToString()
                                   : fmt::format("{} saved, {} waiting, {} rejected", count(kSaved),
                                                 count(kWaiting), count(kRejected));
    FIRELINE_TRY(WriteStandardOutput(counts + '\n'));
    return code;
  }

  /// What becomes of other runs' results does not change this run's exit code.
  void SendEarlierResults(const agent::Spool& spool) const {
    const Result<std::vector<agent::Delivery>> deliveries = spool.Flush();
    if (!deliveries) Note(deliveries.error().message);
    for (const agent::Delivery& delivery : deliveries.value_or({})) {
      const bool saved = delivery.state == agent::Delivery::State::kSaved;
      Note(fmt::format("{}: an earlier run's results are {}", delivery.suite,
                       saved ? "now saved" : "not saved: " + delivery.reason));
    }
  }

  [[nodiscard]] Result<ExitCode> Work(const agent::Service& service,
                                      const agent::Spool& spool) const {
    const agent::ConfigRequest request = FIRELINE_TRY(flags_.Request());
    const agent::AgentOptions options = FIRELINE_TRY(flags_.Options(service.stop()));
    const Result<std::vector<agent::TableConfig>> tables = service.FetchConfig(request).and_then(
        [&](const std::string& reply) { return agent::ReadConfig(reply, request); });
    if (tables || !tables.error().retryable) SendEarlierResults(spool);
    if (!tables) return std::unexpected(tables.error());
    if (tables->size() > 1 && !options.engines.files.empty()) {
      return UsageError("--source is one table, and the config has {}; choose with --table-id",
                        tables->size());
    }
    const agent::AgentRun run = agent::RunAndSave(*tables, options, service, spool);
    for (const std::string& note : run.notes) Note(note);
    ExitCode code = run.is_malformed ? kDataFailed : kPassed;
    for (const agent::SuiteRun& suite : run.suites) code = WorseOf(code, Account(suite));
    FIRELINE_TRY(WriteStandardOutput(flags_.wants_json()
                                         ? agent::SummaryJson(run)
                                         : agent::SummaryTable(run, WantsColour(stdout))));
    return code;
  }

  /// Says what standard output will not, and gives the suite's exit code.
  [[nodiscard]] ExitCode Account(const agent::SuiteRun& suite) const {
    if (!suite.results) return Complain(suite.key, suite.results.error());
    ExitCode code = ExitCodeOf(agent::StatusOf(suite));
    for (const agent::AssertionResult& result : *suite.results) {
      if (result.refused) code = kRefused;
      if (result.status == Verdict::kError && flags_.wants_json())
        Note(fmt::format("{}: {}: {}", suite.key, result.name, result.message));
    }
    return suite.delivery ? WorseOf(code, Complain(*suite.delivery)) : code;
  }

  AgentFlags flags_;
};

}  // namespace

std::unique_ptr<Command> MakeAgentCommand(CLI::App& program) {
  return std::make_unique<AgentCommand>(program);
}

}  // namespace fireline::cli
