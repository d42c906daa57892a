#include "server/routes/registry_terms.h"

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "server/routes/routes.h"

namespace fireline::server {

std::optional<TableName> ParseTableName(std::string_view text) {
  const auto parts = std::views::split(text, '.') | std::ranges::to<std::vector<std::string>>();
  if (parts.size() != 3) return std::nullopt;
  return TableName{parts[0], parts[1], parts[2]};
}

Refusable<RegisteredTable> TableWithId(Registry& registry, std::int64_t id) {
  if (std::optional<RegisteredTable> table = FIRELINE_TRY(registry.FindTable(id))) return *table;
  return Refuse(404, "no table is registered with the id {}", id);
}

Refusable<RegisteredTable> TableNamed(Registry& registry, const TableName& name) {
  if (std::optional<RegisteredTable> table = FIRELINE_TRY(registry.FindTable(name))) return *table;
  return Refuse(404, "the table {} is not registered", Quoted(name.ToString()));
}

Refusable<RegisteredTable> TableOfCall(Registry& registry, const Call& call) {
  const std::string& text = call.path.at("table");
  if (const std::optional<std::int64_t> id = ParseId(text)) return TableWithId(registry, *id);
  if (const std::optional<TableName> name = ParseTableName(text))
    return TableNamed(registry, *name);
  return Refuse(400, "a table is given by its id or as catalog.schema.table, not {}", Quoted(text));
}

Refusable<void> CheckName(std::string_view what, std::string_view name) {
  constexpr std::size_t kLongestName = 1000;
  const auto is_control = [](unsigned char byte) { return byte < ' '; };
  if (name.empty() || name.size() > kLongestName || ValidUtf8Prefix(name) < name.size() ||
      std::ranges::any_of(name, is_control)) {
    return Refuse(400, "{} must be 1 to {} bytes of UTF-8 without control characters", what,
                  kLongestName);
  }
  return {};
}

JsonObject TableJson(const RegisteredTable& table) {
  return JsonObject()
      .CountIfAny("table_id", table.ids.table)
      .CountIfAny("schema_id", table.ids.schema)
      .CountIfAny("catalog_id", table.ids.catalog)
      .Text("catalog", table.name.catalog)
      .Text("schema", table.name.schema)
      .Text("table_name", table.name.table)
      .Text("table_type", table.table_type)
      .Text("catalog_type", table.catalog_type)
      .Json("scan_limit", table.scan_limit ? std::to_string(*table.scan_limit) : "null");
}

Properties TableProperties() {
  return {{"table_id", kInteger},
          {"schema_id", kInteger},
          {"catalog_id", kInteger},
          {"catalog", kString},
          {"schema", kString},
          {"table_name", kString},
          {"table_type", kString, "TABLE, the default, or VIRTUAL_VIEW, which Trino reads"},
          {"catalog_type", kString, "managed, the default, is read by Spark; unmanaged by Trino"},
          {"scan_limit", kInteger, "The most rows to check"},
          {"quality_query", kString, "The SQL that loads the rows"}};
}

JsonObject SuiteJson(const TableSuite& suite, const RegisteredTable& table) {
  std::vector<std::string> expectations;
  for (const Assertion& assertion : suite.assertions) {
    expectations.push_back(
        JsonObject()
            .CountIfAny("assertion_mapping_id", assertion.id)
            .Json("assertion_info", JsonObject().Json(assertion.type, assertion.kwargs).ToString())
            .ToString());
  }
  return JsonObject()
      .CountIfAny("suite_id", suite.id)
      .Text("suite_name", suite.name)
      .CountIfAny("table_id", table.ids.table)
      .Text("table_name", table.name.table)
      .ValueIfAny("active", Value::Boolean(suite.active))
      .Json("expectations", JsonArray(expectations));
}

Properties SuiteProperties() {
  return {
      {"suite_id", kInteger, "The same on every table that has a suite of this name", kRequired},
      {"suite_name", kString, "", kRequired},
      {"table_id", kInteger, "", kRequired},
      {"table_name", kString, "", kRequired},
      {"active", kBoolean, "Whether agents are given it", kRequired},
      {"expectations",
       kArray,
       "",
       kRequired,
       {{"assertion_mapping_id", kInteger, "Lasts while the expectation is unchanged", kRequired},
        {"assertion_info", kObject, "The expectation's type, mapped to its kwargs", kRequired}}}};
}

}  // namespace fireline::server
