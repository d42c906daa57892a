#include "cli/scq_settings.h"

#include <algorithm>
#include <charconv>

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "cli/terminal.h"
#include "core/environment.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::cli {

std::string SettingOf(const std::string& flag, const char* variable, std::string_view otherwise) {
  if (!flag.empty()) return flag;
  const std::string value = FromEnvironment(variable);
  return value.empty() ? std::string(otherwise) : value;
}

Result<std::int64_t> NumberSetting(const char* name, const std::string& flag, const char* variable,
                                   std::int64_t otherwise) {
  const std::string text = SettingOf(flag, variable, std::to_string(otherwise));
  std::int64_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure == std::errc() && end == text.data() + text.size()) return number;
  return UsageError("{} takes a whole number, not {}", flag.empty() ? variable : name,
                    Quoted(text));
}

Result<std::filesystem::path> FolderSetting(const std::string& flag, const char* variable,
                                            std::string_view in_home) {
  std::string folder = SettingOf(flag, variable, "~/" + std::string(in_home));
  if (!folder.starts_with("~/")) return folder;
  if (FromEnvironment("HOME").empty()) return UsageError("neither {} nor HOME is set", variable);
  return std::filesystem::path(FromEnvironment("HOME")) / folder.substr(2);
}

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

RowFormat RowFormatNamed(std::string_view name) {
  return static_cast<RowFormat>(std::ranges::find(kRowFormatNames, name) - kRowFormatNames.begin());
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
