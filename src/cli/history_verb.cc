#include "cli/history_verb.h"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "cli/connection_flags.h"
#include "cli/flag_values.h"
#include "cli/output.h"
#include "core/calendar.h"
#include "core/display.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::cli {
namespace {

std::string QuotedList(std::vector<std::string> names) {
  for (std::string& name : names) name = Quoted(name);
  return DisplayList(names);
}

}  // namespace

void HistoryFlags::AddStoreTo(CLI::App& command) {
  command.add_option("--store", store_, "The file, or the server, that keeps the runs")
      ->type_name("FILE|URL");
  command.add_option("--format", format_, "table or json")
      ->check(OneOf({"table", "json"}))
      ->type_name("FORMAT");
}

void HistoryFlags::AddDatasetTo(CLI::App& command) {
  command.add_option("--dataset", dataset_, "The dataset of the runs")
      ->check(RefuseEmpty)
      ->type_name("NAME");
  command.add_option("--tag", tags_, "A tag of the runs")
      ->type_name("K=V")
      ->allow_extra_args(false);
}

void HistoryFlags::AddPeriodTo(CLI::App& command) {
  command.add_option("--since", since_, "Only runs from this time on")
      ->check(RefuseEmpty)
      ->type_name("TIME");
  command.add_option("--until", until_, "Only runs up to this time, or to the end of this day")
      ->check(RefuseEmpty)
      ->type_name("TIME");
  command.add_option("--last", last_, "Only the newest runs")
      ->check(CLI::Range(1, 1'000'000'000).description(""))
      ->type_name("N");
}

Result<std::unique_ptr<RunStore>> HistoryFlags::Open() const {
  if (store_.empty()) return UsageError("--store is required (see --help)");
  return OpenRunStore(store_, StoreAccess::kExisting, FIRELINE_TRY(StoreConnection(store_)));
}

Result<RunFilter> HistoryFlags::Filter() const {
  RunFilter filter{.dataset = dataset_, .tags = FIRELINE_TRY(TagsOfFlags(tags_)), .last = last_};
  if (since_) filter.from = FIRELINE_TRY(TimeOfFlag("--since", *since_));
  if (until_) {
    const bool whole_day = until_->find_first_of(" T:") == std::string::npos;
    filter.to = FIRELINE_TRY(TimeOfFlag("--until", *until_)) + (whole_day ? kMicrosPerDay - 1 : 0);
  }
  return filter;
}

Result<RunFilter> HistoryFlags::FilterIn(RunStore& store) const {
  if (dataset_) {
    const std::vector<std::string> datasets = FIRELINE_TRY(store.Datasets());
    if (!datasets.empty() && !std::ranges::contains(datasets, *dataset_)) {
      return UsageError("the store has no dataset {}; it has {}", Quoted(*dataset_),
                        QuotedList(datasets));
    }
  }
  return Filter();
}

Result<RunFilter> HistoryFlags::FilterOfOneDataset(RunStore& store) const {
  RunFilter filter = FIRELINE_TRY(FilterIn(store));
  if (filter.dataset) return filter;
  const std::vector<std::string> datasets = FIRELINE_TRY(store.Datasets());
  if (datasets.empty()) return UsageError("the store {} has no runs", store_);
  if (datasets.size() > 1)
    return UsageError("--dataset must choose one of {}", QuotedList(datasets));
  filter.dataset = datasets.front();
  return filter;
}

HistoryVerb::HistoryVerb(CLI::App& history, HistoryFlags& flags, const std::string& name,
                         const std::string& summary)
    : Subcommand(history, name, summary), flags_(&flags) {
  parser().footer("");
  flags.AddStoreTo(parser());
}

Result<ExitCode> HistoryVerb::Print(std::string_view output) {
  FIRELINE_TRY(WriteStandardOutput(output));
  return kPassed;
}

}  // namespace fireline::cli
