#include "repository/saving.h"

#include <algorithm>
#include <utility>

#include "core/display.h"
#include "core/error.h"
#include "repository/analyzers.h"
#include "repository/entries.h"
#include "rules/trace.h"

namespace fireline::repository {
namespace {

bool Succeeded(const std::vector<Metric>& metrics) {
  return !metrics.empty() && std::ranges::all_of(metrics, [](const Metric& metric) {
    return metric.value.has_value();
  });
}

void NoteLeftOut(const std::vector<std::string>& names, std::string_view since, Report& report) {
  if (names.empty()) return;
  report.notes.push_back(
      fmt::format("left out of the repository (only --store keeps their history), since {}: {}",
                  since, DisplayList(names)));
}

}  // namespace

Status SaveReport(Repository& repository, const PastRuns& past, const ResultKey& key,
                  Report& report) {
  Run run{key};
  std::vector<std::string> formless;
  std::vector<std::string> too_new;
  std::vector<std::string> unlike;
  for (const AnalyzerMetrics& measured : MetricsByAnalyzer(report)) {
    if (!Succeeded(measured.metrics)) continue;
    const std::string& name = measured.analyzer.name;
    const Loadable loadable = LoadableBy(name);
    std::optional<Entry> entry = loadable == Loadable::kByNone ? std::nullopt : EntryOf(measured);
    if (!entry) {
      formless.push_back(measured.analyzer.Display());
    } else if (measured.differs_from_deequ) {
      unlike.push_back(measured.analyzer.Display());
    } else if (loadable == Loadable::kByLater && !past.HasAnalyzer(name)) {
      too_new.push_back(measured.analyzer.Display());
    } else {
      run.entries.push_back(*std::move(entry));
    }
  }
  for (const RuleResult* result : LeavesOf(report.results)) {
    const RuleTrace& trace = *result->trace;
    if (!trace.metrics.empty() && (!trace.rule.by.empty() || !AnalyzerOf(trace.rule)))
      formless.push_back(result->name);
  }
  NoteLeftOut(unlike, "Deequ takes an empty match for a miss, as 'empty_match: false' does",
              report);
  NoteLeftOut(formless, "Deequ could not load them", report);
  NoteLeftOut(too_new, "Deequ 2.0.7 could not load them", report);
  if (run.entries.empty()) return {};
  return repository.Save(run).transform_error([](Error error) {
    error.message.insert(0, "the run was not saved: ");
    return error;
  });
}

}  // namespace fireline::repository
