#include "core/text.h"
#include "server/routes/registry_terms.h"
#include "server/routes/routes.h"

namespace fireline::server {
namespace {

/// Well below the end of SQLite's ids, after which it could number no further table.
constexpr std::int64_t kLargestId = std::int64_t{1} << 53;

std::string SettingsJson(const RegisteredTable& table) {
  return TableJson(table)
      .TextIfAny("quality_query", table.query)
      .TextIfAny("row_filter", table.row_filter)
      .Text("dataset", table.dataset)
      .ToString();
}

Refusable<std::string> OneOfTwo(const Json& body, std::string_view key, const std::string& usual,
                                const std::string& other) {
  std::string given = TextIn(body, key).value_or(usual);
  if (given == usual || given == other) return given;
  return Refuse(400, "{} must be {} or {}, not {}", key, usual, other, Quoted(given));
}

Refusable<std::optional<std::int64_t>> PositiveIn(const Json& body, std::string_view key) {
  const std::optional<std::int64_t> number = IntegerIn(body, key);
  if (!number || (*number > 0 && *number < kLargestId)) return number;
  return Refuse(400, "{} must be from 1 to {}", key, kLargestId - 1);
}

/// The table that a body describes. `name` supplies the parts that it leaves out.
Refusable<RegisteredTable> TableOfBody(const Json& body, const TableName& name,
                                       const std::optional<DiscoveryHub>& hub) {
  RegisteredTable table;
  table.name = {TextIn(body, "catalog").value_or(name.catalog),
                TextIn(body, "schema").value_or(name.schema),
                TextIn(body, "table_name").value_or(name.table)};
  FIRELINE_TRY(CheckName("catalog", table.name.catalog));
  FIRELINE_TRY(CheckName("schema", table.name.schema));
  FIRELINE_TRY(CheckName("table_name", table.name.table));
  table.dataset = TextIn(body, "dataset").value_or("");
  if (TextIn(body, "dataset")) FIRELINE_TRY(CheckName("dataset", table.dataset));
  table.table_type = FIRELINE_TRY(OneOfTwo(body, "table_type", "TABLE", "VIRTUAL_VIEW"));
  table.catalog_type = FIRELINE_TRY(OneOfTwo(body, "catalog_type", "managed", "unmanaged"));
  table.query = TrimBlanks(TextIn(body, "quality_query").value_or(""));
  table.row_filter = TrimBlanks(TextIn(body, "row_filter").value_or(""));
  if (!table.query.empty() && !table.row_filter.empty())
    return Refuse(400, "give quality_query or row_filter, since a query is handed on as it is");
  table.scan_limit = FIRELINE_TRY(PositiveIn(body, "scan_limit"));
  table.ids.table = FIRELINE_TRY(PositiveIn(body, "table_id")).value_or(0);
  table.ids.schema = FIRELINE_TRY(PositiveIn(body, "schema_id")).value_or(0);
  table.ids.catalog = FIRELINE_TRY(PositiveIn(body, "catalog_id")).value_or(0);
  if (!hub) return table;
  const TableIds ids = FIRELINE_TRY(hub->Lookup(table.name));
  if (table.ids.table != 0 && table.ids.table != ids.table)
    return Refuse(409, "the Discovery Hub's table_id for this table is {}", ids.table);
  table.ids = ids;
  table.from_hub = true;
  return table;
}

/// Saves a table as a new one, or in the place of `former`.
Reply Register(Registry& registry, RegisteredTable table,
               const std::optional<RegisteredTable>& former) {
  const std::optional<RegisteredTable> namesake = FIRELINE_TRY(registry.FindTable(table.name));
  if (namesake && (!former || namesake->ids.table != former->ids.table)) {
    return Refuse(409, "{} is already registered, as table {}", Quoted(table.name.ToString()),
                  namesake->ids.table);
  }
  if (former) {
    if (table.ids.table != 0 && table.ids.table != former->ids.table) {
      return Refuse(409, "the table has the id {}; delete it to register it as {}",
                    former->ids.table, table.ids.table);
    }
    table.ids.table = former->ids.table;
  } else if (const auto holder = FIRELINE_TRY(registry.FindTable(table.ids.table))) {
    return Refuse(409, "the id {} is that of {}", table.ids.table, Quoted(holder->name.ToString()));
  }
  // A table that is renamed keeps its history.
  if (table.dataset.empty()) table.dataset = former ? former->dataset : table.name.ToString();
  return JsonResponse(SettingsJson(FIRELINE_TRY(registry.SaveTable(table))), former ? 200 : 201);
}

Reply PostTable(const Call& call, Services& services) {
  const RegisteredTable table = FIRELINE_TRY(TableOfBody(call.body, {}, services.hub));
  return services.store.Write([&](FileStore& store) {
    Registry registry(store.database());
    return Register(registry, table, std::nullopt);
  });
}

Refusable<RegisteredTable> ReadTableOfCall(const Call& call, Services& services) {
  return services.store.Read([&](FileStore& store) {
    Registry registry(store.database());
    return TableOfCall(registry, call);
  });
}

Reply PutTable(const Call& call, Services& services) {
  // The hub is asked between the two transactions, so that it holds up no other request.
  const std::optional<TableName> named = ParseTableName(call.path.at("table"));
  const TableName name = named ? *named : FIRELINE_TRY(ReadTableOfCall(call, services)).name;
  const RegisteredTable table = FIRELINE_TRY(TableOfBody(call.body, name, services.hub));
  return services.store.Write([&](FileStore& store) -> Reply {
    Registry registry(store.database());
    return Register(registry, table, FIRELINE_TRY(registry.FindTable(name)));
  });
}

Reply ListTables(FileStore& store) {
  std::vector<std::string> tables;
  for (const RegisteredTable& table : FIRELINE_TRY(Registry(store.database()).Tables()))
    tables.push_back(SettingsJson(table));
  return JsonResponse(JsonObject().Json("tables", JsonArray(tables, 2)).ToString(0));
}

Reply DeleteTable(const Call& call, Services& services) {
  return services.store.Write([&](FileStore& store) -> Reply {
    Registry registry(store.database());
    FIRELINE_TRY(registry.RemoveTable(FIRELINE_TRY(TableOfCall(registry, call)).ids.table));
    return Response{.status = 204};
  });
}

}  // namespace

void AddTableRoutes(Routes& routes, Services& services) {
  Properties table = TableProperties();
  table.push_back({"row_filter", kString, "A SQL condition on the rows to check"});
  table.push_back({"dataset", kString, "The history of its results; its full name by default"});
  routes.push_back({.method = "GET",
                    .path = "/api/v1/tables",
                    .summary = "The registered tables",
                    .answer = {{"tables", kArray, "", kRequired, table}},
                    .handle = [&](const Call&) { return services.store.Read(ListTables); }});
  routes.push_back({.method = "POST",
                    .path = "/api/v1/tables",
                    .summary = "Register a table by its catalog, schema and table_name",
                    .body = table,
                    .statuses = {201},
                    .answer = table,
                    .handle = [&](const Call& call) { return PostTable(call, services); }});
  routes.push_back({.method = "GET",
                    .path = "/api/v1/tables/{table}",
                    .summary = "A table, by its id or as catalog.schema.table",
                    .answer = table,
                    .handle = [&](const Call& call) -> Reply {
                      return JsonResponse(
                          SettingsJson(FIRELINE_TRY(ReadTableOfCall(call, services))));
                    }});
  routes.push_back({.method = "PUT",
                    .path = "/api/v1/tables/{table}",
                    .summary = "Register a table, or replace its settings",
                    .body = table,
                    .statuses = {200, 201},
                    .answer = table,
                    .handle = [&](const Call& call) { return PutTable(call, services); }});
  routes.push_back({.method = "DELETE",
                    .path = "/api/v1/tables/{table}",
                    .summary = "Remove a table and its suites; its runs stay",
                    .statuses = {204},
                    .handle = [&](const Call& call) { return DeleteTable(call, services); }});
}

}  // namespace fireline::server
