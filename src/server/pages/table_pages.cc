#include <algorithm>
#include <map>
#include <ranges>

#include "core/error.h"
#include "core/text.h"
#include "report/history/run_list.h"
#include "report/html/check_page.h"
#include "report/html/metric_panels.h"
#include "report/html/parts.h"
#include "report/phrases.h"
#include "server/pages/pages.h"
#include "store/registry.h"
#include "store/trends.h"

namespace fireline::server {
namespace {

using html::Html;
using html::Markup;

constexpr std::int64_t kRunsInStrip = 20;
constexpr std::int64_t kRunsListed = 200;

/// A dataset's newest run of each suite, the worst first.
using NewestRuns = std::map<std::string, std::vector<RunSummary>>;

Result<NewestRuns> NewestByDataset(FileStore& store) {
  NewestRuns newest;
  for (const RunSummary& run : FIRELINE_TRY(store.Newest()) | std::views::reverse)
    newest[run.key.dataset].push_back(run);
  for (auto& [dataset, runs] : newest)
    std::ranges::stable_sort(runs, std::greater(), &RunSummary::status);
  return newest;
}

Result<Html> HealthRow(FileStore& store, const RunSummary& worst) {
  const std::string& dataset = worst.key.dataset;
  Html strip;
  for (const RunSummary& run :
       FIRELINE_TRY(store.List({.dataset = dataset, .last = kRunsInStrip}))) {
    strip += Markup(R"(<a class="{0}" href="run?id={1}" title="{2}: {0}"></a>)",
                    ToString(run.status), run.id, WhenRun(run));
  }
  return Markup(
      R"(<div class="table" data-status="{}">{}<div><a class="name" href="{}">{}</a>)"
      R"(<p class="faint">{} · {} · <span>{}</span></p></div><span class="strip">{}</span></div>)",
      ToString(worst.status), html::Badge(StatusLabel(worst.status)), LinkToTable(dataset), dataset,
      VerdictsPhrase(worst.verdicts), Counted(worst.rows, "row"), WhenRun(worst), strip);
}

Html RunRow(const RunSummary& run) {
  return Markup(R"(<tr><td>{}</td><td><a href="run?id={}">{}</a></td><td>{}</td>)"
                R"(<td class="number">{}</td><td>{}</td><td class="faint">{}{}</td></tr>)",
                html::Badge(StatusLabel(run.status)), run.id, WhenRun(run), run.suite,
                WithCommas(run.rows), VerdictsPhrase(run.verdicts), TagsPhrase(run.key.tags),
                run.excluded ? " (excluded)" : "");
}

Result<StoredRun> LoadWithTrends(FileStore& store, std::int64_t id) {
  StoredRun run = FIRELINE_TRY(store.Load(id));
  FIRELINE_TRY(AddTrends(store, run.summary.key, run.report));
  return run;
}

}  // namespace

Result<Html> HealthPage(FileStore& store) {
  const NewestRuns newest = FIRELINE_TRY(NewestByDataset(store));
  std::vector<RunSummary> worst;
  for (const auto& [dataset, runs] : newest) worst.push_back(runs.front());
  std::ranges::stable_sort(worst, std::greater(), &RunSummary::status);
  std::vector<std::string> labels;
  Html rows;
  for (const RunSummary& run : worst) {
    labels.push_back(StatusLabel(run.status));
    rows += FIRELINE_TRY(HealthRow(store, run));
  }
  for (const RegisteredTable& table : FIRELINE_TRY(Registry(store.database()).Tables())) {
    if (newest.contains(table.dataset)) continue;
    rows += Markup(R"(<div class="table" data-status="none">{}<span class="name">{}</span></div>)",
                   html::Badge(labels.emplace_back("NONE")), table.dataset);
  }
  if (labels.empty()) {
    return html::Heading("", "No tables yet",
                         Markup(R"(<p class="faint">A table shows here once <code>fireline check )"
                                "--store</code> or an agent has saved a run of it.</p>"));
  }
  Html content = html::Heading(
      "", "Tables", Markup(R"(<p class="faint">By the newest run of each suite, worst first</p>)"));
  content += html::Filter("tables", labels);
  content += Markup(R"(<section><div class="list">{}</div></section>)", rows);
  return content;
}

Result<Html> TablePage(FileStore& store, const std::string& dataset) {
  const std::vector<RunSummary> newest = FIRELINE_TRY(NewestByDataset(store))[dataset];
  if (newest.empty()) return UsageError("the store has no run of {}", Quoted(dataset));
  Html lines;
  Html charts;
  for (const RunSummary& run : newest) {
    lines += Markup(R"(<p><a href="run?id={}">{}</a>: {} <span class="faint">· {}</span></p>)",
                    run.id, run.suite, VerdictsPhrase(run.verdicts), WhenRun(run));
    charts += html::Section("Metrics of " + run.suite,
                            html::TrendPanels(FIRELINE_TRY(LoadWithTrends(store, run.id)).report,
                                              [](std::size_t) { return true; }));
  }
  Html rows;
  for (const RunSummary& run :
       FIRELINE_TRY(store.List({.dataset = dataset, .last = kRunsListed})) | std::views::reverse)
    rows += RunRow(run);
  Html content = html::Heading(StatusLabel(newest.front().status), dataset, lines);
  content += html::Section(
      "Runs", Markup(R"(<div class="runs">{}</div>)",
                     html::Table({"", "Time", "Suite", "Rows>", "Rules", "Tags"}, rows)));
  content += charts;
  return content;
}

Result<Html> RunPage(FileStore& store, std::int64_t id) {
  const StoredRun run = FIRELINE_TRY(LoadWithTrends(store, id));
  const std::string& dataset = run.summary.key.dataset;
  return html::CheckContent(
      run.report, Markup(R"(<p class="faint"><a href="{}">{}</a> · {}</p>)", LinkToTable(dataset),
                         dataset, WhenRun(run.summary)));
}

}  // namespace fireline::server
