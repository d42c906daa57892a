#include "cli/check_command.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "cli/output.h"
#include "cli/stop_requests.h"
#include "cli/terminal.h"
#include "core/calendar.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/read_settings.h"

namespace fireline::cli {
namespace {

const std::vector<std::string> kReportFormats = {"table", "json", "junit", "markdown"};

constexpr const char* kCheckFooter = R"(Examples:
  fireline check orders.parquet --suite orders.yaml
  fireline check 'exports/*.csv.gz' --suite orders.yaml --format json
  fireline check lake/orders --suite orders.yaml --where "day = '2031-06-10'"
  fireline check orders.csv --suite orders.yaml --param floor=100 --output junit=report.xml
  fireline check sales.orders --suite orders.yaml --engine sc://spark:15002

Exit codes:
  0  passed, perhaps with warnings      2  bad usage, or an unreadable suite or source
  5  the data failed a rule             3  a statement that would write was refused
  1  a rule could not be evaluated)";

std::string Render(const Report& report, std::string_view format, bool colour) {
  if (format == "json") return RenderJson(report);
  if (format == "junit") return RenderJunit(report);
  if (format == "markdown") return RenderMarkdown(report);
  return RenderTable(report, colour);
}

Result<std::pair<std::string, std::string>> SplitPair(const std::string& text,
                                                      std::string_view usage) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    return UsageError("{} was given {}", usage, Quoted(text));
  return std::pair(text.substr(0, equals), text.substr(equals + 1));
}

/// Splits at commas, but not at the one in `decimal(10,2)`.
std::vector<std::string> SplitList(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    items.emplace_back();
    int depth = 0;
    for (const char c : list) {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
      if (c == ',' && depth == 0) {
        items.emplace_back();
      } else {
        items.back() += c;
      }
    }
  }
  return items;
}

}  // namespace

CheckCommand::CheckCommand(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("check", "Check a table against a suite of rules");
  command.footer(kCheckFooter);
  command.add_option("SOURCE", options_.source, "A file, folder or glob, or a table on a server")
      ->type_name("");
  command.add_option("--suite", options_.suite_file, "The rules, in YAML")
      ->required()
      ->type_name("FILE");
  command
      .add_option("--engine", options_.engine,
                  "local, sc://HOST:PORT or trino://USER@HOST:PORT/CATALOG")
      ->type_name("URL");
  command
      .add_option("--query", options_.query,
                  "On a server, check this query's rows in place of SOURCE")
      ->type_name("SQL");
  command.add_flag("--show-sql", show_sql_, "Print the queries that a server would run, and stop");
  command.add_option("--where", options_.where, "Check only these rows, and skip other partitions")
      ->type_name("SQL");
  command.add_option("--param", parameters_, "Fill ${K} in the suite with a value")
      ->type_name("K=V")
      ->allow_extra_args(false);
  command.add_option("--now", now_, "The clock that rules see, such as 2031-06-10T14:00:00+02:00")
      ->type_name("TIME");
  command
      .add_option("--examples", options_.examples,
                  "Failing values to show for each rule; 0 shows no cell anywhere")
      ->check(CLI::Range(0, 10'000).description(""))
      ->type_name("N")
      ->capture_default_str();
  command.add_option("--format", format_, "The report: table, json, junit or markdown")
      ->check(CLI::IsMember(kReportFormats).description(""))
      ->type_name("FORMAT");
  command.add_option("--output", outputs_, "Also write a report to a file")
      ->type_name("FORMAT=FILE")
      ->allow_extra_args(false);
  command.add_option("--threads", options_.threads, "How many to use; every core by default")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  command.add_flag_callback(
      "--no-footers", [this] { options_.use_footers = false; },
      "Read every row, trusting no Parquet statistics");
  connection_.AddTo(command);
  AddReadFlags(command);
}

void CheckCommand::AddReadFlags(CLI::App& command) {
  const char* group = "READING FILES (found by themselves unless given here or under 'read:')";
  const auto add = [&](const char* flag, const char* setting, const char* value, const char* help) {
    return command.add_option(flag, read_settings_[setting], help)->type_name(value)->group(group);
  };
  add("--source-format", "format", "NAME", "parquet, csv, tsv, jsonl or arrow");
  add("--delimiter", "delimiter", "CHAR", "What separates cells; 'tab' for a tab");
  add("--quote", "quote", "CHAR", "What encloses cells; 'none' if nothing does");
  add("--header", "header", "BOOL", "Whether the first row names the columns")
      ->expected(0, 1)
      ->default_str("true");
  command
      .add_flag_callback(
          "--no-header", [this] { read_settings_["header"] = "false"; },
          "The same as --header false")
      ->group(group);
  add("--skip", "skip", "N", "Lines to skip above the header");
  add("--encoding", "encoding", "NAME", "If not UTF-8: windows-1252, utf-16, ...");
  add("--decimal", "decimal", "CHAR", "The decimal mark");
  add("--thousands", "thousands", "CHAR", "The thousands separator");
  add("--date-format", "date_format", "PATTERN", "A Spark pattern, such as dd.MM.yyyy");
  command.add_option("--nulls", nulls_, "The words for null, besides an empty cell")
      ->type_name("WORDS")
      ->allow_extra_args(false)
      ->group(group);
  command.add_option("--types", types_, "Columns whose type is not to be inferred")
      ->type_name("COLUMN=TYPE")
      ->allow_extra_args(false)
      ->group(group);
}

Result<CheckOptions> CheckCommand::Options() const {
  CheckOptions options = options_;
  options.connection = FIRELINE_TRY(connection_.Options());
  for (const std::string& parameter : parameters_) {
    auto [name, value] = FIRELINE_TRY(SplitPair(parameter, "--param takes K=V, and"));
    options.parameters[name] = value;
  }
  if (now_) {
    options.now = ParseTimestamp(*now_);
    if (!options.now)
      return UsageError("--now takes a time such as 2031-06-10T14:00:00+02:00, not {}",
                        Quoted(*now_));
  }
  for (const auto& [name, text] : read_settings_) {
    if (text) FIRELINE_TRY(SetReadSetting(options.read, name, *text));
  }
  if (!nulls_.empty()) {
    options.read.nulls = SplitList(nulls_);
    std::erase(*options.read.nulls, "");
  }
  for (const std::string& pinned : SplitList(types_)) {
    const auto [column, type] = FIRELINE_TRY(SplitPair(pinned, "--types takes COLUMN=TYPE, and"));
    FIRELINE_TRY(PinColumnType(options.read, column, type));
  }
  return options;
}

Result<std::vector<CheckCommand::Output>> CheckCommand::Outputs() const {
  std::vector<Output> outputs;
  for (const std::string& output : outputs_) {
    const auto [format, path] = FIRELINE_TRY(SplitPair(output, "--output takes FORMAT=FILE, and"));
    if (!std::ranges::contains(kReportFormats, format) || path.empty()) {
      return UsageError("--output takes one of {}, then '=' and a file, not {}",
                        fmt::join(kReportFormats, ", "), Quoted(output));
    }
    for (const std::string& input : {options_.source, options_.suite_file}) {
      std::error_code absent;
      if (std::filesystem::equivalent(path, input, absent))
        return UsageError("--output would overwrite the input {}", input);
    }
    FIRELINE_TRY(CheckWritable(path));
    outputs.push_back({format, path});
  }
  return outputs;
}

Result<ExitCode> CheckCommand::Run() const {
  CheckOptions options = FIRELINE_TRY(Options());
  const std::vector<Output> outputs = FIRELINE_TRY(Outputs());
  const StopRequests stops(FIRELINE_TRY(connection_.Timeout()));
  options.stop = stops.token();
  const auto explain = [&](const Error& error) { return stops.Explain(error); };
  if (show_sql_) {
    const std::vector<std::string> queries =
        FIRELINE_TRY(QueriesOfCheck(options).transform_error(explain));
    FIRELINE_TRY(WriteStandardOutput(fmt::format("{};\n", fmt::join(queries, ";\n\n"))));
    return kPassed;
  }
  const Report report = FIRELINE_TRY([&] {
    ProgressBar progress;
    options.on_progress = [&](double share) { progress.Update(share); };
    return Check(options);
  }()
                                         .transform_error(explain));
  for (const Output& output : outputs)
    FIRELINE_TRY(WriteFile(output.path, Render(report, output.format, false)));
  FIRELINE_TRY(WriteStandardOutput(Render(report, format_, WantsColour(stdout))));
  return ExitCodeOf(report.status);
}

}  // namespace fireline::cli
