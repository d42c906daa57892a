#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/connection_flags.h"
#include "cli/flag_values.h"
#include "cli/program.h"
#include "cli/scq_command.h"
#include "cli/settings.h"
#include "core/error.h"
#include "engines/connect.h"
#include "mcp/server.h"

namespace fireline::cli {
namespace {

constexpr const char* kMcpExamples = R"(  @ mcp
  @ mcp --engine sc://spark:15002 --store runs.db --max-rows 500 --timeout 2m)";

class McpCommand : public JsonCommand {
 public:
  explicit McpCommand(CLI::App& program)
      : JsonCommand(program, "mcp", "Serve AI agents by the Model Context Protocol", kMcpExamples) {
    const auto add = [&](const char* flag, std::string& target, const char* value,
                         const char* help) {
      parser().add_option(flag, target, help)->type_name(value)->check(RefuseEmpty);
    };
    add("--engine,--remote", engine_, "URL", "Spark or Trino; or $SPARK_REMOTE. Else only files");
    add("--store", store_, "FILE|URL", "Keep checks there, and show their history");
    add("--max-rows", max_rows_, "N", "The cap on every result; or $SCQ_MAX_ROWS, or 10000");
    connection_.AddTo(parser());
  }

  Result<ExitCode> Run() override {
    mcp::Settings settings{SettingOf(engine_, "SPARK_REMOTE", "local"), connection_.AsArguments(),
                           store_, FIRELINE_TRY(RowCap(max_rows_))};
    if (!FIRELINE_TRY(DialectOfEngine(settings.server))) settings.server.clear();
    FIRELINE_TRY(connection_.Options());
    FIRELINE_TRY(connection_.Timeout());
    const auto run = [](const std::vector<std::string>& args) { return RunProgram({false, args}); };
    FIRELINE_TRY(mcp::Serve(settings, run, FIRELINE_VERSION));
    return kPassed;
  }

 private:
  ConnectionFlags connection_;
  std::string engine_;
  std::string store_;
  std::string max_rows_;
};

}  // namespace

std::unique_ptr<Command> MakeMcpCommand(CLI::App& program) {
  return std::make_unique<McpCommand>(program);
}

}  // namespace fireline::cli
