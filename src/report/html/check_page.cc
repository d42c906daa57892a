#include "report/html/check_page.h"

#include <set>

#include "core/secrets.h"
#include "report/html/metric_panels.h"
#include "report/html/parts.h"
#include "report/html/rule_card.h"
#include "report/phrases.h"

namespace fireline {
namespace html {
namespace {

// So that a report of thousands of rules stays light.
constexpr std::size_t kMostOpenRules = 10;
constexpr std::size_t kMostChartedRules = 200;

std::set<std::size_t> MetricsOfRules(const Report& report) {
  std::set<std::size_t> metrics;
  for (const RuleResult& result : report.results) {
    if (result.metric) metrics.insert(*result.metric);
    if (!result.groups) continue;
    for (const GroupResult& group : *result.groups) {
      if (group.metric) metrics.insert(*group.metric);
    }
  }
  return metrics;
}

}  // namespace

Html CheckContent(const Report& report, const Html& more) {
  std::vector<std::string> labels;
  Html troubled;
  Html passed;
  Html skipped;
  for (const RuleResult* result : WorstFirst(report)) {
    const std::size_t place = labels.size();
    const std::string& label = labels.emplace_back(StatusLabel(*result));
    Html& list = label == "PASS" ? passed : label == "SKIP" ? skipped : troubled;
    list += RuleCard(*result, report,
                     {&list == &troubled && place < kMostOpenRules, place < kMostChartedRules});
  }
  Html content =
      Heading(StatusLabel(report.status), report.suite,
              Markup(R"(<p>{}</p><p class="faint">{} · {}</p>{})", SummaryPhrase(report),
                     WithoutCredentials(report.source), report.engine + " engine", more));
  content += Filter("rules", labels);
  content += Section("Needs attention", Around(R"(<div class="cards">{}</div>)", troubled));
  content += Section("Not judged", Around(R"(<div class="list">{}</div>)", skipped));
  content += Section("Passed", Around(R"(<div class="list">{}</div>)", passed));
  content += Section("Distributions", DistributionPanels(report));
  const std::set<std::size_t> judged = MetricsOfRules(report);
  content += Section("Other metrics",
                     TrendPanels(report, [&](std::size_t each) { return !judged.contains(each); }));
  std::vector<std::string> notes = report.notes;
  notes.append_range(OutputPhrases(report));
  content += Notes(notes);
  return content;
}

}  // namespace html

std::string RenderHtml(const Report& report) {
  return html::Document(StatusLabel(report.status) + " · " + report.suite, {},
                        html::CheckContent(report));
}

}  // namespace fireline
