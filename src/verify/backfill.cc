#include "verify/backfill.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/calendar.h"
#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "engines/connect.h"
#include "store/stored_history.h"
#include "verify/compared_sources.h"
#include "verify/repository_use.h"
#include "verify/run_keeping.h"
#include "verify/sliced_dataset.h"
#include "verify/suite_file.h"
#include "verify/suite_guard.h"
#include "verify/verification.h"

namespace fireline {
namespace {

/// A date or a time, or text or a number that spells one, as `20310610` does.
std::optional<std::int64_t> TimeOfSlice(const Value& slice) {
  std::string text = slice.ToString();
  if (text.size() == 8 && std::ranges::all_of(text, IsDigit)) text.insert(6, "-").insert(4, "-");
  // Four digits would pass for a year, though most such numbers are not one.
  return text.contains('-') ? ParseTimestamp(text) : std::nullopt;
}

Result<std::map<std::int64_t, Value>> SlicesByTime(const SlicedDataset& dataset,
                                                   const BackfillOptions& options) {
  const auto shown = [&](const Value& slice) {
    return options.examples > 0 ? DisplayCell(slice) : "a value";
  };
  std::map<std::int64_t, Value> slices;
  for (const auto& [slice, rows] : dataset.slices()) {
    if (slice.is_null()) continue;
    const std::optional<std::int64_t> at = TimeOfSlice(slice);
    if (!at) {
      return UsageError(
          "--by needs a date or a time, and {} holds {}; SQL such as make_date(year, month, day) "
          "can make one",
          options.by, shown(slice));
    }
    if (!slices.emplace(*at, slice).second) {
      return UsageError("--by: {} spells one time both as {} and as {}; cast it to a date",
                        options.by, shown(slices[*at]), shown(slice));
    }
  }
  return slices;
}

/// A day, or the least time between two slices if that is less.
std::int64_t SliceLength(const std::map<std::int64_t, Value>& slices) {
  std::int64_t length = kMicrosPerDay;
  for (const auto [earlier, later] : std::views::pairwise(std::views::keys(slices)))
    length = std::min(length, later - earlier);
  return length;
}

std::int64_t EndOfSlice(std::int64_t at, std::int64_t length) {
  const std::int64_t midnight = at - FloorModulo(at, kMicrosPerDay) + kMicrosPerDay;
  return std::min(midnight, at + length) - 1;
}

/// Half a day would spoil the baseline. If no slice is over, the data is not on the clock's
/// calendar.
void DropUnfinished(std::map<std::int64_t, Value>& slices, std::int64_t length, std::int64_t now,
                    std::vector<std::string>& notes) {
  const auto is_unfinished = [&](const auto& slice) {
    return EndOfSlice(slice.first, length) > now;
  };
  const auto first = std::ranges::find_if(slices, is_unfinished);
  if (first == slices.begin() || first == slices.end()) return;
  notes.push_back(
      fmt::format("no run has the rows from {} on, since their time is not over by --now",
                  FormatInstant(first->first)));
  slices.erase(first, slices.end());
}

void NoteBrokenRules(const Report& report, std::vector<std::string>& notes) {
  for (const RuleResult& result : report.results) {
    const std::string note = fmt::format("{}: {}", result.name, result.message);
    if (result.status == Verdict::kError && !std::ranges::contains(notes, note))
      notes.push_back(note);
  }
}

}  // namespace

Result<Backfilled> Backfill(const BackfillOptions& options) {
  const std::optional<Dialect> dialect = FIRELINE_TRY(DialectOfEngine(options.engine));
  Suite suite = FIRELINE_TRY(ReadSuite(options));
  ResolveReferences(suite, options, dialect.has_value());
  if (dialect) FIRELINE_TRY(GuardSuite(suite, *dialect, options));
  const Source source = FIRELINE_TRY(OpenSource(options, {suite.read, options.examples > 0}));
  const std::unique_ptr<RunStore> store = FIRELINE_TRY(OpenStoreOf(options));

  SlicedDataset dataset(source, options.by, options.parameters, options.examples > 0);
  const ComparedSources others(source, options, {.shows_cells = options.examples > 0});
  VerificationOptions verification{
      .now = source.now, .examples = options.examples, .others = &others, .is_slice = true};
  // This is the scan. Its report is of no rows.
  FIRELINE_TRY(Verify(suite, dataset, verification));
  std::map<std::int64_t, Value> slices = FIRELINE_TRY(SlicesByTime(dataset, options));

  Backfilled done{.notes = dataset.Findings().notes};
  const std::int64_t length = SliceLength(slices);
  DropUnfinished(slices, length, source.now, done.notes);
  RunKey key = WithSuitesKey(RunKeyOf(options, source), options, suite);
  for (const auto& [at, slice] : slices) {
    if (options.stop.stop_requested()) return Fail(ErrorKind::kStopped, "the backfill was stopped");
    key.at = at;
    dataset.Show(slice);
    const StoredHistory history(*store, key);
    verification.now = EndOfSlice(at, length);
    verification.history = &history;
    verification.at = at;
    Report report = FIRELINE_TRY(Verify(suite, dataset, verification));
    report.source = source.name;
    report.location = LocationOf(source, options);
    report.engine = source.engine;
    const SavedRun saved = FIRELINE_TRY(KeepRun(*store, key, dataset.schema(), report));
    done.runs.push_back(FIRELINE_TRY(store->Load(saved.id)).summary);
    NoteBrokenRules(report, done.notes);
  }
  if (const auto nulls = dataset.slices().find(Value()); nulls != dataset.slices().end()) {
    done.notes.push_back(fmt::format("no run has the {} where {} is null",
                                     Counted(nulls->second, "row"), options.by));
  }
  if (dataset.rereads() > 0) {
    done.notes.push_back(fmt::format("rules that cannot share the scan took {} more",
                                     Counted(dataset.rereads(), "read")));
  }
  return done;
}

}  // namespace fireline
