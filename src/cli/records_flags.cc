#include "cli/records_flags.h"

#include <algorithm>
#include <cmath>

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "core/from_chars.h"
#include "core/text.h"

namespace fireline::cli {
namespace {

Status AddIdMessage(const std::string& flag, records::IdMessages& id_messages) {
  using enum records::Category;
  const auto [key, text] = FIRELINE_TRY(SplitPair(flag, "--id-message takes E1001=TEXT, and"));
  for (const records::Category category : {kError, kWarning, kInfo, kDebug}) {
    if (!key.starts_with(LetterOf(category))) continue;
    const auto id = NumberFromChars<std::int32_t>(std::string_view(key).substr(1));
    if (!id) break;
    id_messages.Add(category, *id, text);
    return {};
  }
  return UsageError("--id-message takes E, W, I or D and an id, such as E1001, not {}",
                    Quoted(key));
}

}  // namespace

void RecordsFlags::AddTo(CLI::App& command) {
  const char* layout = "LAYOUT";
  CLI::Option* column =
      command
          .add_option("--partition-column", options_.partition_column,
                      "What tells error rows from data rows; par_cat, if there is one")
          ->type_name("COLUMN")
          ->group(layout);
  command.add_option("--error-value", options_.error_value, "Its value in error rows")
      ->type_name("VALUE")
      ->capture_default_str()
      ->group(layout);
  command.add_flag("--flat", options_.flat, "Go by the ERROR bit, even beside par_cat")
      ->excludes(column)
      ->group(layout);

  const auto keep = [&](CLI::Option* option) {
    of_some_verbs_.push_back(option);
    return option->group("FOR SOME VERBS");
  };
  const auto add = [&](const char* flag, auto& target, const char* value, const char* help) {
    return keep(command.add_option(flag, target, help))->type_name(value)->allow_extra_args(false);
  };
  const auto from = [](std::int64_t least) { return CLI::Range(least, INT64_MAX).description(""); };
  add("--limit", options_.limit, "N", "Give at most this many rows")->check(from(1));
  add("--id-message", id_messages_, "E1001=TEXT", "What an id means");
  keep(command.add_flag("--samples", options_.samples, "Give each count a sample_record"));
  add("--class", options_.class_fragment, "TEXT", "Locate errors in a class whose name holds this");
  add("--filter", options_.frame_filter, "SQL", "Or in a stack_element that satisfies this");
  add("--group-by", options_.group_by, "COLUMNS",
      "Give an error for each of these, not each record");
  add("--with", options_.with, "COLUMNS", "Custom columns to give beside the payload");
  add("--to", options_.to, "DIR", "Write the rows there as Parquet")->check(RefuseEmpty);
  keep(command.add_flag("--overwrite", options_.overwrite, "Replace what DIR holds"));
  add("--inputs", options_.inputs, "N", "The job's inputs; those without a record were skipped")
      ->check(from(0));
  add("--min-inputs", min_inputs_, "N", "The fewest inputs")->check(from(0));
  add("--max-error-rate", max_error_rate_, "RATE", "The most errors for each record with data");
  add("--max-skipped-rate", max_skipped_rate_, "RATE", "The same for skipped inputs");
}

Result<records::QueryOptions> RecordsFlags::For(const RecordsVerb& verb) const {
  for (const CLI::Option* option : of_some_verbs_) {
    if (!option->empty() && !std::ranges::contains(verb.flags, option->get_name()))
      return UsageError("'records {}' takes no {}", verb.name, option->get_name());
  }
  if (options_.overwrite && options_.to.empty()) return UsageError("--overwrite is for --to");
  if (options_.limit && !options_.to.empty())
    return UsageError("--to writes every row, so it takes no --limit");
  records::QueryOptions options = options_;
  options.group_by = SplitList(options.group_by);
  options.with = SplitList(options.with);
  for (const std::string& flag : id_messages_)
    FIRELINE_TRY(AddIdMessage(flag, options.id_messages));
  return options;
}

Result<records::QualityLimits> RecordsFlags::Limits() const {
  if (!min_inputs_ || !max_error_rate_ || !max_skipped_rate_)
    return UsageError(
        "'records check' needs --min-inputs, --max-error-rate and --max-skipped-rate");
  for (const double rate : {*max_error_rate_, *max_skipped_rate_}) {
    if (std::isnan(rate) || rate < 0)
      return UsageError("a rate is a number from 0 up, not {}", rate);
  }
  return records::QualityLimits(*min_inputs_, *max_error_rate_, *max_skipped_rate_);
}

}  // namespace fireline::cli
