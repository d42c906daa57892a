#include "cli/scq_command.h"

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "cli/settings.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::cli {

std::string RemoteOf(const std::string& flag) {
  return SettingOf(flag, "SPARK_REMOTE", kDefaultRemote);
}

Result<std::optional<std::int64_t>> RowCap(const std::string& flag) {
  const std::int64_t rows = FIRELINE_TRY(NumberSetting("--max-rows", flag, "SCQ_MAX_ROWS", 10'000));
  return rows > 0 ? std::optional(rows) : std::nullopt;
}

void AddRowFormatFlag(CLI::App& command, std::string& format) {
  command.add_option("--format", format, "jsoneachrow (the default), json, csv, tsv or table")
      ->check(OneOf({kRowFormatNames.begin(), kRowFormatNames.end()}))
      ->type_name("FORMAT");
}

void AcceptRemote(CLI::App& command) { command.add_option("--remote")->group(""); }

std::string ExamplesFor(const CLI::App& program, std::string_view examples) {
  return ReplaceAll(examples, "  @", "  " + program.get_name());
}

JsonCommand::JsonCommand(CLI::App& program, const char* name, const char* summary,
                         std::string_view examples)
    : Subcommand(program, name, summary) {
  parser().footer("Examples:\n" + ExamplesFor(program, examples));
  parser().option_defaults()->take_last();
}

}  // namespace fireline::cli
