#include <algorithm>
#include <cctype>
#include <ranges>
#include <set>

#include "core/text.h"
#include "expr/quoting.h"
#include "server/routes/registry_terms.h"
#include "server/routes/routes.h"

namespace fireline::server {
namespace {

enum class Reader { kSpark, kTrino };

/// Spark takes any plain word for a table's name, and Trino reserves some.
std::string IdentifierFor(Reader reader, const std::string& name) {
  if (reader == Reader::kTrino) return '"' + ReplaceAll(name, "\"", "\"\"") + '"';
  const auto is_plain = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  if (!IsDigit(name.front()) && std::ranges::all_of(name, is_plain)) return name;
  return InBackticks(name);
}

std::string FullNameFor(Reader reader, const TableName& name) {
  return fmt::format("{}.{}.{}", IdentifierFor(reader, name.catalog),
                     IdentifierFor(reader, name.schema), IdentifierFor(reader, name.table));
}

std::string ScanFor(Reader reader, const RegisteredTable& table) {
  std::string sql = "SELECT * FROM " + FullNameFor(reader, table.name);
  // The line break ends any comment in the filter.
  if (!table.row_filter.empty())
    sql += " WHERE " + table.row_filter + (table.row_filter.contains("--") ? "\n" : "");
  if (table.scan_limit) sql += fmt::format(" LIMIT {}", *table.scan_limit);
  return sql;
}

std::string ConfigJson(const RegisteredTable& table, const std::vector<std::string>& suites) {
  const bool is_sparks = table.catalog_type == "managed" && table.table_type == "TABLE";
  const Reader reader = is_sparks ? Reader::kSpark : Reader::kTrino;
  // What the agent puts after FROM in a custom_sql rule, which always runs on Trino.
  const std::string scan_source =
      table.row_filter.empty() && !table.scan_limit
          ? FullNameFor(Reader::kTrino, table.name)
          : fmt::format("({}) AS __scan__", ScanFor(Reader::kTrino, table));
  return TableJson(table)
      .Text("quality_query", table.query.empty() ? ScanFor(reader, table) : table.query)
      .Text("custom_sql", scan_source)
      .Json("suites", JsonArray(suites))
      .ToString();
}

/// What a request for config asks for.
class ConfigRequest {
 public:
  static Refusable<ConfigRequest> Of(const Call& call, const std::optional<DiscoveryHub>& hub) {
    ConfigRequest asked;
    asked.table_id_ = call.Integer("table_id");
    asked.suite_id_ = call.Integer("test_suite_id");
    for (const std::string& list : call.Texts("assertion_ids")) {
      for (const auto item : std::views::split(list, ',')) {
        const std::optional<std::int64_t> id = ParseId(TrimBlanks(std::string_view(item)));
        if (!id) return Refuse(400, "assertion_ids must be whole numbers, not {}", Quoted(list));
        asked.assertion_ids_.insert(*id);
      }
    }
    if (asked.table_id_) return asked;
    const TableName name{call.Text("catalog_name").value_or(""),
                         call.Text("schema_name").value_or(""),
                         call.Text("table_name").value_or("")};
    const bool is_unnamed = name.catalog.empty() && name.schema.empty() && name.table.empty();
    if (is_unnamed && asked.suite_id_) return asked;
    if (name.catalog.empty() || name.schema.empty() || name.table.empty()) {
      return Refuse(400,
                    "give catalog_name, schema_name and table_name; or table_id; or test_suite_id");
    }
    asked.name_ = name;
    if (hub) asked.hub_ids_ = FIRELINE_TRY(hub->Lookup(name));
    return asked;
  }

  Refusable<std::string> Answer(Registry& registry) const {
    if (suite_id_ && !FIRELINE_TRY(registry.SuiteName(*suite_id_)))
      return Refuse(404, "no suite has the id {}", *suite_id_);
    if (table_id_ || name_) {
      const RegisteredTable table = FIRELINE_TRY(FindTable(registry));
      std::vector<std::string> suites;
      for (TableSuite& suite : FIRELINE_TRY(registry.Suites(table.ids.table, suite_id_))) {
        if (Narrow(suite)) suites.push_back(SuiteJson(suite, table).ToString());
      }
      return ConfigJson(table, suites);
    }
    std::vector<std::string> tables;
    for (TableSuite& suite : FIRELINE_TRY(registry.Suites(std::nullopt, suite_id_))) {
      if (!Narrow(suite)) continue;
      const RegisteredTable table = FIRELINE_TRY(TableWithId(registry, suite.table));
      tables.push_back(ConfigJson(table, {SuiteJson(suite, table).ToString()}));
    }
    return JsonObject().Json("tables", JsonArray(tables)).ToString();
  }

 private:
  Refusable<RegisteredTable> FindTable(Registry& registry) const {
    if (table_id_) return TableWithId(registry, *table_id_);
    if (!hub_ids_) return TableNamed(registry, *name_);
    std::optional<RegisteredTable> table = FIRELINE_TRY(registry.FindTable(hub_ids_->table));
    // An id that the hub did not give may be another table's.
    if (!table ||
        (!table->from_hub && !EqualsIgnoreCase(table->name.ToString(), name_->ToString()))) {
      return Refuse(404, "the table {} is not registered under the Discovery Hub's id for it, {}",
                    Quoted(name_->ToString()), hub_ids_->table);
    }
    // The hub knows if it has been renamed or moved.
    table->name = *name_;
    table->ids = *hub_ids_;
    return *table;
  }

  /// Leaves the assertions that are asked for, and says whether the suite is still wanted.
  bool Narrow(TableSuite& suite) const {
    if (!assertion_ids_.empty()) {
      std::erase_if(suite.assertions,
                    [&](const Assertion& each) { return !assertion_ids_.contains(each.id); });
    }
    return suite.active && !suite.assertions.empty();
  }

  std::optional<std::int64_t> table_id_;
  std::optional<TableName> name_;
  std::optional<TableIds> hub_ids_;
  std::optional<std::int64_t> suite_id_;
  std::set<std::int64_t> assertion_ids_;
};

Reply GiveConfig(const Call& call, Services& services) {
  const ConfigRequest asked = FIRELINE_TRY(ConfigRequest::Of(call, services.hub));
  return services.store.Read([&](FileStore& store) -> Reply {
    Registry registry(store.database());
    const std::string config = FIRELINE_TRY(asked.Answer(registry));
    return JsonResponse(JsonObject().Json("data", config).ToString());
  });
}

}  // namespace

void AddConfigRoute(Routes& routes, Services& services) {
  Properties config = TableProperties();
  config.push_back({"custom_sql", kString, "What custom_sql rules select from, in Trino's SQL"});
  config.push_back({"suites", kArray, "The active suites", kOptional, SuiteProperties()});
  Properties data = config;
  data.push_back(
      {"tables", kArray, "For test_suite_id alone, in place of the rest", kOptional, config});
  routes.push_back(
      {.method = "GET",
       .path = "/api/v1/spark/config",
       .summary = "What an agent is to check",
       .query = {{"catalog_name"},
                 {"schema_name"},
                 {"table_name"},
                 {"table_id", kInteger, "In place of the names"},
                 {"test_suite_id", kInteger, "Only this suite; alone, on each of its tables"},
                 {"assertion_ids", kArray, "Only these expectations"}},
       .allows_unknown = true,
       .answer = {{"data", kObject, "", kRequired, data}},
       .handle = [&](const Call& call) { return GiveConfig(call, services); }});
}

}  // namespace fireline::server
