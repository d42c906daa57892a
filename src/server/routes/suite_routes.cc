#include <algorithm>

#include "core/text.h"
#include "server/expectation_rules.h"
#include "server/routes/registry_terms.h"
#include "server/routes/routes.h"
#include "server/suite_document.h"

namespace fireline::server {
namespace {

Refusable<std::optional<TableSuite>> FindSuite(Registry& registry, const RegisteredTable& table,
                                               const std::string& name) {
  const std::optional<std::int64_t> id = FIRELINE_TRY(registry.SuiteId(name));
  if (!id) return std::nullopt;
  std::vector<TableSuite> found = FIRELINE_TRY(registry.Suites(table.ids.table, id));
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

using SuiteWork = Reply (*)(const Call&, Registry&, const RegisteredTable&, TableSuite&);

/// The handler of a route whose path names a table and one of its suites.
std::function<Reply(const Call&)> OnSuite(Services& services, SuiteWork work) {
  return [&services, work](const Call& call) {
    const auto find_and_work = [&](FileStore& store) -> Reply {
      Registry registry(store.database());
      const RegisteredTable table = FIRELINE_TRY(TableOfCall(registry, call));
      const std::string& name = call.path.at("suite");
      std::optional<TableSuite> suite = FIRELINE_TRY(FindSuite(registry, table, name));
      if (!suite)
        return Refuse(404, "{} has no suite {}", Quoted(table.name.ToString()), Quoted(name));
      return work(call, registry, table, *suite);
    };
    const bool only_reads = call.request.method == "GET" || call.request.method == "HEAD";
    return only_reads ? services.store.Read(find_and_work) : services.store.Write(find_and_work);
  };
}

Reply GetSuite(const Call& /*call*/, Registry& /*registry*/, const RegisteredTable& /*table*/,
               TableSuite& suite) {
  return Response{.body = std::move(suite.document)};
}

Reply PatchSuite(const Call& call, Registry& registry, const RegisteredTable& table,
                 TableSuite& suite) {
  suite.active = call.body["active"].get<bool>();
  FIRELINE_TRY(registry.SetActive(suite, suite.active));
  return JsonResponse(SuiteJson(suite, table).ToString());
}

Reply DeleteSuite(const Call& /*call*/, Registry& registry, const RegisteredTable& /*table*/,
                  TableSuite& suite) {
  FIRELINE_TRY(registry.RemoveSuite(suite));
  return Response{.status = 204};
}

Reply PutSuite(const Call& call, Services& services) {
  TableSuite suite{.name = call.path.at("suite"), .document = call.body_text};
  FIRELINE_TRY(CheckName("a suite's name", suite.name));
  suite.assertions = FIRELINE_TRY(AssertionsIn(suite.document));
  std::vector<std::string> notes = NotesOn(FIRELINE_TRY(RulesOf(suite.document)));
  std::ranges::transform(notes, notes.begin(), JsonString);
  return services.store.Write([&](FileStore& store) -> Reply {
    Registry registry(store.database());
    const RegisteredTable table = FIRELINE_TRY(TableOfCall(registry, call));
    const std::optional<TableSuite> former = FIRELINE_TRY(FindSuite(registry, table, suite.name));
    suite.table = table.ids.table;
    suite.active = !former || former->active;
    const TableSuite saved = FIRELINE_TRY(registry.SaveSuite(suite));
    return JsonResponse(SuiteJson(saved, table).Json("notes", JsonArray(notes)).ToString(),
                        former ? 200 : 201);
  });
}

/// Of the table in the path, or else of all.
Reply ListSuites(const Call& call, Services& services) {
  return services.store.Read([&](FileStore& store) -> Reply {
    Registry registry(store.database());
    std::optional<std::int64_t> only;
    if (call.path.contains("table")) only = FIRELINE_TRY(TableOfCall(registry, call)).ids.table;
    std::vector<std::string> suites;
    for (const TableSuite& suite : FIRELINE_TRY(registry.Suites(only, std::nullopt)))
      suites.push_back(
          SuiteJson(suite, FIRELINE_TRY(TableWithId(registry, suite.table))).ToString());
    return JsonResponse(JsonObject().Json("suites", JsonArray(suites, 2)).ToString(0));
  });
}

}  // namespace

void AddSuiteRoutes(Routes& routes, Services& services) {
  const std::string path = "/api/v1/tables/{table}/suites/{suite}";
  const Properties list = {{"suites", kArray, "", kRequired, SuiteProperties()}};
  Properties uploaded = SuiteProperties();
  uploaded.push_back({"notes", kArray, "On the entries that Fireline could not run", kRequired});
  routes.push_back({.method = "GET",
                    .path = "/api/v1/suites",
                    .summary = "The suites of every table",
                    .answer = list,
                    .handle = [&](const Call& call) { return ListSuites(call, services); }});
  routes.push_back({.method = "GET",
                    .path = "/api/v1/tables/{table}/suites",
                    .summary = "The suites of one table",
                    .answer = list,
                    .handle = [&](const Call& call) { return ListSuites(call, services); }});
  routes.push_back({.method = "PUT",
                    .path = path,
                    .summary = "Upload a suite of Great Expectations, or of assertion_info entries",
                    .body = Properties(),
                    .statuses = {200, 201},
                    .answer = uploaded,
                    .handle = [&](const Call& call) { return PutSuite(call, services); }});
  routes.push_back({.method = "GET",
                    .path = path,
                    .summary = "A suite as it was uploaded",
                    .handle = OnSuite(services, GetSuite)});
  routes.push_back({.method = "PATCH",
                    .path = path,
                    .summary = "Keep a suite from agents, or give it to them again",
                    .body = Properties{{"active", kBoolean, "", kRequired}},
                    .answer = SuiteProperties(),
                    .handle = OnSuite(services, PatchSuite)});
  routes.push_back({.method = "DELETE",
                    .path = path,
                    .summary = "Remove a table's suite; its runs stay",
                    .statuses = {204},
                    .handle = OnSuite(services, DeleteSuite)});
}

}  // namespace fireline::server
