#include "cli/program.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <optional>
#include <sstream>

#include <CLI/CLI.hpp>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/exit.h"
#include "cli/output.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::cli {
namespace {

constexpr const char* kFirelineSummary =
    "Fireline tells you whether a table is fit to use, and which rows are not.";
constexpr const char* kFirelineFooter = R"(Examples:
  fireline check orders.parquet --suite orders.yaml
  fireline profile orders.parquet
  fireline suggest orders.parquet > orders.yaml
  fireline query "FROM 'orders.parquet' LIMIT 5" --engine local --format table
  fireline tables sales --engine sc://spark:15002
  fireline check --help)";

constexpr const char* kScqSummary = "Query a Spark Connect server, behind a read-only guard.";
constexpr const char* kScqFooter = R"(Examples:
  scq --remote sc://spark:15002 tables sales
  scq --format table query 'SELECT * FROM sales.orders LIMIT 5'
  scq query --help)";

/// Every command. Under the name `scq` there are only those that scq has.
class CommandLine {
 public:
  explicit CommandLine(const Invocation& invocation)
      : as_scq_(invocation.as_scq),
        parser_(as_scq_ ? kScqSummary : kFirelineSummary, as_scq_ ? "scq" : "fireline") {
    parser_.set_version_flag("--version", "fireline " FIRELINE_VERSION);
    parser_.footer(as_scq_ ? kScqFooter : kFirelineFooter);
    // With one command at most, a table may be named like another.
    parser_.require_subcommand(0, 1);
    parser_.get_formatter()->enable_footer_formatting(false);
    parser_.get_formatter()->column_width(34);
    parser_.get_formatter()->long_option_alignment_ratio(0.15F);
    if (!as_scq_) {
      commands_.push_back(MakeCheckCommand(parser_, invocation));
      commands_.push_back(MakeProfileCommand(parser_, invocation));
      commands_.push_back(MakeSuggestCommand(parser_, invocation));
      commands_.push_back(MakeConvertCommand(parser_));
      commands_.push_back(MakeAgentCommand(parser_));
      commands_.push_back(MakeHistoryCommand(parser_));
      commands_.push_back(MakeRecordsCommand(parser_));
      commands_.push_back(MakeLineageCommand(parser_));
      commands_.push_back(MakeWhyCommand(parser_));
      commands_.push_back(MakeServeCommand(parser_));
      commands_.push_back(MakeMcpCommand(parser_));
    }
    commands_.push_back(MakeQueryCommands(parser_, invocation));
    commands_.push_back(MakeSyncCommand(parser_, invocation));
    commands_.push_back(MakeJobsCommand(parser_));
    commands_.push_back(MakeExecCommand(parser_));
    commands_.push_back(MakeClusterCommand(parser_));
    commands_.push_back(MakeSkillCommand(parser_));
    commands_.push_back(MakeCompletionCommand(parser_));
  }

  [[nodiscard]] bool ReportsInJson() const {
    const Command* command = Chosen();
    return as_scq_ || (command != nullptr && command->FailsInJson());
  }

  Result<ExitCode> Run(const std::vector<std::string>& args) {
    try {
      parser_.parse(std::vector(args.rbegin(), args.rend()));
    } catch (const CLI::Success& request) {
      std::ostringstream answer;
      parser_.exit(request, answer);
      FIRELINE_TRY(WriteStandardOutput(answer.view()));
      return kPassed;
    } catch (const CLI::ParseError& error) {
      if (parser_.get_subcommands().empty()) return NoSuchCommand(WithoutUrls(args.front(), args));
      return UsageError("{} (see --help)", WithoutUrls(error.what(), args));
    }
    if (Command* command = Chosen()) return command->Run();
    std::fputs(parser_.help().c_str(), stderr);
    return kBadInput;
  }

 private:
  [[nodiscard]] Command* Chosen() const {
    const auto chosen = std::ranges::find_if(commands_, &Command::IsChosen);
    return chosen == commands_.end() ? nullptr : chosen->get();
  }

  [[nodiscard]] std::unexpected<Error> NoSuchCommand(const std::string& word) const {
    if (word.starts_with('-')) return UsageError("a command is needed (see --help)");
    std::vector<std::string_view> names;
    for (const CLI::App* command : parser_.get_subcommands(nullptr)) {
      names.emplace_back(command->get_name());
    }
    return UsageError("there is no command {}{} (see --help)", Quoted(word),
                      DidYouMean(word, names));
  }

  bool as_scq_;
  CLI::App parser_;
  std::vector<std::unique_ptr<Command>> commands_;
};

}  // namespace

int RunProgram(const Invocation& invocation) {
  std::optional<CommandLine> command_line;
  const Result<ExitCode> code =
      WithoutExceptions([&] { return command_line.emplace(invocation).Run(invocation.args); });
  const bool as_json =
      AsksForJson(invocation.args) || (command_line && command_line->ReportsInJson());
  const int exit_code = code ? *code : ReportFatal(code.error(), as_json);
  std::fflush(nullptr);
  return exit_code;
}

}  // namespace fireline::cli
