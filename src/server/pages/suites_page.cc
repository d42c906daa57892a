#include <set>

#include "core/error.h"
#include "core/text.h"
#include "report/html/parts.h"
#include "server/pages/pages.h"
#include "store/registry.h"

namespace fireline::server {
namespace {

html::Html SuiteCard(std::string_view suite, std::string_view table, std::string_view size,
                     const html::Html& body) {
  return html::Markup(R"(<details class="rule" data-status=""><summary><span class="name">{} )"
                      R"(<span class="faint">on {}</span></span><span class="number">{}</span>)"
                      "</summary><div>{}</div></details>",
                      suite, table, size, body);
}

}  // namespace

Result<html::Html> SuitesPage(FileStore& store) {
  using html::Markup;
  Registry registry(store.database());
  std::set<std::pair<std::string, std::string>> held;
  html::Html for_agents;
  for (const RegisteredTable& table : FIRELINE_TRY(registry.Tables())) {
    for (const TableSuite& suite : FIRELINE_TRY(registry.Suites(table.ids.table, std::nullopt))) {
      held.emplace(table.dataset, suite.name);
      html::Html rows;
      for (const Assertion& assertion : suite.assertions) {
        rows += Markup(R"(<tr><td>{}</td><td class="prose"><code>{}</code></td></tr>)",
                       assertion.type, assertion.kwargs);
      }
      for_agents += SuiteCard(
          suite.name, table.name.ToString(),
          Counted(std::ssize(suite.assertions), "expectation") + (suite.active ? "" : ", inactive"),
          html::Table({"Expectation", "Arguments"}, rows));
    }
  }
  html::Html of_checks;
  for (const RunSummary& run : FIRELINE_TRY(store.Newest())) {
    if (held.contains({run.key.dataset, run.suite})) continue;
    const Report report = FIRELINE_TRY(store.Load(run.id)).report;
    html::Html rows;
    for (const RuleResult& result : report.results) {
      rows += Markup(R"(<tr><td class="prose">{}</td><td>{}</td></tr>)", result.name,
                     ToString(result.severity));
    }
    of_checks += SuiteCard(run.suite, run.key.dataset, Counted(std::ssize(report.results), "rule"),
                           Markup(R"(<p>As in <a href="run?id={}">the run of {}</a></p>{})", run.id,
                                  WhenRun(run), html::Table({"Rule", "Severity"}, rows)));
  }
  if (for_agents.empty() && of_checks.empty()) return html::Heading("", "No suites yet", {});
  html::Html content = html::Heading("", "Suites", {});
  content += html::Filter("suites", {});
  content += html::Section("Held for agents", Around(R"(<div class="list">{}</div>)", for_agents));
  content += html::Section("Run by checks", Around(R"(<div class="list">{}</div>)", of_checks));
  return content;
}

}  // namespace fireline::server
