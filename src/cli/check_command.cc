#include <algorithm>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/detach.h"
#include "cli/flag_values.h"
#include "cli/output.h"
#include "cli/publish_flags.h"
#include "cli/source_flags.h"
#include "cli/suite_flags.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "core/text.h"
#include "fireline/check.h"
#include "report/formats.h"

namespace fireline::cli {
namespace {

constexpr const char* kCheckFooter = R"(Examples:
  fireline check orders.parquet --suite orders.yaml
  fireline check 'exports/*.csv.gz' --suite orders.yaml --format json
  fireline check lake/orders --suite orders.yaml --where "day = '2031-06-10'"
  fireline check orders.csv --suite orders.yaml --param floor=100 --output junit=report.xml
  fireline check orders.csv --suite orders.yaml --explain --output html=report.html
  fireline check orders.csv --suite orders.yaml --quarantine bad --clean good --explain
  fireline check sales.orders --suite orders.yaml --engine sc://spark:15002

Exit codes:
  0  passed, perhaps with warnings      2  bad usage, or an unreadable suite or source
  5  the data failed a rule             3  a statement that would write was refused
  1  a rule could not be evaluated)";

class CheckCommand : public Subcommand {
 public:
  CheckCommand(CLI::App& program, const Invocation& invocation);

  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  struct Output {
    std::string format;
    std::string path;
  };

  void AddRowFlags(CLI::App& command);
  void AddHistoryFlags(CLI::App& command);
  [[nodiscard]] Result<std::vector<Output>> Outputs() const;
  [[nodiscard]] Result<ExitCode> RunHere(const std::vector<Output>& outputs) const;

  DetachFlag detach_;
  SourceFlags source_;
  SuiteFlags suite_;
  PublishFlags publish_;
  CheckOptions options_;
  bool show_sql_ = false;
  std::string format_ = "table";
  std::vector<std::string> outputs_;
  std::optional<std::string> at_;
  std::vector<std::string> tags_;
};

CheckCommand::CheckCommand(CLI::App& program, const Invocation& invocation)
    : Subcommand(program, "check", "Check a table against a suite of rules"), detach_(invocation) {
  CLI::App& command = parser();
  command.footer(kCheckFooter);
  suite_.AddTo(command, options_);
  command.add_flag("--show-sql", show_sql_, "Print the queries that a server would run, and stop");
  command
      .add_option("--format", format_,
                  "The report: table, json, junit, markdown, html, gx or deequ")
      ->check(OneOf(ReportFormats()))
      ->type_name("FORMAT");
  command
      .add_option("--result-format", options_.result_format,
                  "How much the gx report tells: BOOLEAN_ONLY, BASIC, SUMMARY or COMPLETE")
      ->check(RefuseEmpty)
      ->type_name("LEVEL");
  command.add_option("--output", outputs_, "Also write a report to a file")
      ->type_name("FORMAT=FILE")
      ->allow_extra_args(false);
  detach_.AddTo(command);
  source_.AddTo(command);
  AddRowFlags(command);
  AddHistoryFlags(command);
  publish_.AddTo(command);
}

void CheckCommand::AddRowFlags(CLI::App& command) {
  const char* group = "ROWS";
  command
      .add_flag("--explain", options_.explain, "Say in which rows each rule's failures concentrate")
      ->group(group);
  const auto add = [&](const char* flag, std::string& target, const char* value, const char* help) {
    command.add_option(flag, target, help)->type_name(value)->check(RefuseEmpty)->group(group);
  };
  add("--quarantine", options_.quarantine, "DIR",
      "Write the rows that fail a rule, with their reasons");
  add("--clean", options_.clean, "DIR", "Write the other rows");
  add("--records", options_.records, "DIR", "Write every row in the Spark Records envelope");
  add("--flight", options_.flight, "ID", "The flight of those records; a random UUID by default");
  add("--row-results", options_.row_results, "DIR",
      "Write every row with Deequ's row-level results");
  command.add_flag("--overwrite", options_.overwrite, "Replace what those folders hold")
      ->group(group);
}

void CheckCommand::AddHistoryFlags(CLI::App& command) {
  const auto add = [&](const char* flag, auto& target, const char* value, const char* help) {
    return command.add_option(flag, target, help)->type_name(value)->group("HISTORY");
  };
  add("--store", options_.store, "FILE|URL", "Keep the run there, and take baselines from there")
      ->check(RefuseEmpty);
  add("--repository", options_.repository, "PATH",
      "The same in a Deequ metrics repository: a file, or table:NAME")
      ->check(RefuseEmpty);
  add("--dataset", options_.dataset, "NAME", "The history that it belongs to; SOURCE by default")
      ->check(RefuseEmpty);
  add("--at", at_, "TIME", "Its time in that history; --now by default")->check(RefuseEmpty);
  add("--tag", tags_, "K=V", "A label; the same dataset, time and tags replace a run")
      ->allow_extra_args(false);
  command
      .add_flag("--incremental", options_.incremental,
                "Read only the files that are new or changed")
      ->group("HISTORY");
  add("--save-states", options_.save_states, "NAME",
      "Keep the states, as this partition of --dataset")
      ->check(RefuseEmpty);
  add("--from-states", options_.from_states, "NAME",
      "In place of SOURCE, merge these partitions; globs work")
      ->check(RefuseEmpty);
}

Result<std::vector<CheckCommand::Output>> CheckCommand::Outputs() const {
  std::vector<Output> outputs;
  for (const std::string& output : outputs_) {
    const auto [format, path] = FIRELINE_TRY(SplitPair(output, "--output takes FORMAT=FILE, and"));
    if (!std::ranges::contains(ReportFormats(), format) || path.empty()) {
      return UsageError("--output takes one of {}, then '=' and a file, not {}",
                        fmt::join(ReportFormats(), ", "), Quoted(output));
    }
    FIRELINE_TRY(CheckWritable(path));
    outputs.push_back({format, path});
  }
  return outputs;
}

Result<ExitCode> CheckCommand::Run() {
  FIRELINE_TRY(suite_.Complete(options_));
  const std::vector<Output> outputs = FIRELINE_TRY(Outputs());
  options_.report_files.assign_range(std::views::transform(outputs, &Output::path));
  const auto is_wanted = [&](std::string_view format) {
    return format_ == format || std::ranges::contains(outputs, format, &Output::format);
  };
  options_.list_row_results = is_wanted("deequ");
  options_.list_unexpected = is_wanted("gx");
  options_.illustrate = is_wanted("html");
  if (at_) options_.at = FIRELINE_TRY(TimeOfFlag("--at", *at_));
  options_.tags = FIRELINE_TRY(TagsOfFlags(tags_));
  options_.store_connection = FIRELINE_TRY(StoreConnection(options_.store));
  FIRELINE_TRY(source_.Validate());
  FIRELINE_TRY(publish_.Validate(source_.source()));
  return detach_.Run("check", source_.source(), [&] { return RunHere(outputs); });
}

Result<ExitCode> CheckCommand::RunHere(const std::vector<Output>& outputs) const {
  CheckOptions options = options_;
  const auto on = [&](const SourceOptions& source) -> const CheckOptions& {
    static_cast<SourceOptions&>(options) = source;
    return options;
  };
  if (show_sql_) {
    const std::vector<std::string> queries = FIRELINE_TRY(
        source_.Read([&](const SourceOptions& source) { return QueriesOfCheck(on(source)); }));
    FIRELINE_TRY(WriteStandardOutput(fmt::format("{};\n", fmt::join(queries, ";\n\n"))));
    return kPassed;
  }
  const Report report =
      FIRELINE_TRY(source_.Read([&](const SourceOptions& source) { return Check(on(source)); }));
  for (const Output& output : outputs)
    FIRELINE_TRY(WriteFile(output.path, RenderReport(report, output.format, false)));
  FIRELINE_TRY(WriteStandardOutput(RenderReport(report, format_, WantsColour(stdout))));
  publish_.Publish(report, options);
  return ExitCodeOf(report.status);
}

}  // namespace

std::unique_ptr<Command> MakeCheckCommand(CLI::App& program, const Invocation& invocation) {
  return std::make_unique<CheckCommand>(program, invocation);
}

}  // namespace fireline::cli
