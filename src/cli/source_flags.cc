#include "cli/source_flags.h"

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "formats/read_settings.h"

namespace fireline::cli {

void SourceFlags::AddTo(CLI::App& command) {
  command.add_option("SOURCE", options_.source, "A file, folder or glob, or a table on a server")
      ->type_name("");
  command
      .add_option("--engine", options_.engine,
                  "local, sc://HOST:PORT or trino://USER@HOST:PORT/CATALOG")
      ->type_name("URL");
  command
      .add_option("--query", options_.query,
                  "On a server, read this query's rows in place of SOURCE")
      ->type_name("SQL");
  command.add_option("--where", options_.where, "Read only these rows, and skip other partitions")
      ->type_name("SQL");
  command.add_option("--param", parameters_, "Fill ${K} in a suite or SQL with a value")
      ->type_name("K=V")
      ->allow_extra_args(false);
  command.add_option("--now", now_, "The clock that rules see, such as 2031-06-10T14:00:00+02:00")
      ->type_name("TIME");
  command.add_option("--threads", options_.threads, "How many to use; every core by default")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  command
      .add_option("--memory", options_.memory,
                  "Spill keys and quantiles to disk to stay near this, such as 2GB")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(std::int64_t{1} << 20, std::int64_t{1} << 50).description(""))
      ->type_name("SIZE");
  command.add_flag_callback(
      "--no-footers", [this] { options_.use_footers = false; },
      "Read every row, trusting no Parquet statistics");
  connection_.AddTo(command);
  AddReadFlags(command);
}

void SourceFlags::AddReadFlags(CLI::App& command) {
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

Status SourceFlags::Validate() const {
  FIRELINE_TRY(Options());
  FIRELINE_TRY(connection_.Timeout());
  return {};
}

Result<SourceOptions> SourceFlags::Options() const {
  SourceOptions options = options_;
  options.parameters = FIRELINE_TRY(ParametersOfFlags(parameters_));
  if (now_) options.now = FIRELINE_TRY(TimeOfFlag("--now", *now_));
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

}  // namespace fireline::cli
