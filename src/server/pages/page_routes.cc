#include <array>

#include <cpr/util.h>

#include "core/calendar.h"
#include "report/history/run_list.h"
#include "report/html/parts.h"
#include "server/pages/pages.h"
#include "server/routes/routes.h"

namespace fireline::server {
namespace {

constexpr std::string_view kHtmlType = "text/html; charset=utf-8";

html::Html Navigation(std::string_view current) {
  static constexpr auto kTabs = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"Tables", "./"}, {"Suites", "suites"}, {"Lineage", "lineage"}});
  html::Html links;
  for (const auto& [name, link] : kTabs) {
    links += html::Markup(R"(<a href="{}" aria-current="{}">{}</a>)", link,
                          name == current ? "page" : "false", name);
  }
  return html::Markup("<nav><div><b>Fireline</b>{}</div></nav>", links);
}

Reply PageReply(std::string_view tab, Result<html::Html> content) {
  // The store calls it bad usage to ask for what it lacks.
  const int status = content ? 200 : 404;
  if (!content && content.error().kind == ErrorKind::kUsage)
    content = html::Heading("", "Not found", html::Markup("<p>{}</p>", content.error().message));
  return Response{status,
                  html::Document(fmt::format("{} · Fireline", tab), Navigation(tab),
                                 FIRELINE_TRY(std::move(content))),
                  std::string(kHtmlType)};
}

}  // namespace

std::string LinkToTable(const std::string& dataset) {
  return "table?dataset=" + std::string(cpr::util::urlEncode(dataset));
}

std::string WhenRun(const RunSummary& run) {
  const std::string time = RunTimePhrase(run.key.at, IsMidnight(run.key.at));
  return IsMidnight(run.key.at) ? time : time.substr(0, time.rfind(':')) + " UTC";
}

void AddPageRoutes(Routes& routes, Services& services) {
  const auto add = [&](const std::string& path, std::string_view tab, std::string_view summary,
                       const Properties& query, auto draw) {
    const auto handle = [&services, tab, draw](const Call& call) {
      return services.store.Read(
          [&](FileStore& store) { return PageReply(tab, draw(store, call)); });
    };
    routes.push_back({.method = "GET",
                      .path = path,
                      .summary = summary,
                      .query = query,
                      .allows_unknown = true,
                      .answer_type = kHtmlType,
                      .handle = handle});
  };
  add("/", "Tables", "The page of tables by health", {},
      [](FileStore& store, const Call&) { return HealthPage(store); });
  add("/table", "Tables", "The page of a table's runs and metrics",
      {{"dataset", kString, "", kRequired}},
      [](FileStore& store, const Call& call) { return TablePage(store, *call.Text("dataset")); });
  add("/run", "Tables", "The page of a run", {{"id", kInteger, "", kRequired}},
      [](FileStore& store, const Call& call) { return RunPage(store, *call.Integer("id")); });
  add("/suites", "Suites", "The page of suites", {},
      [](FileStore& store, const Call&) { return SuitesPage(store); });
  add("/lineage", "Lineage", "The page of the lineage graph", {},
      [](FileStore& store, const Call&) { return LineagePage(store); });
}

}  // namespace fireline::server
