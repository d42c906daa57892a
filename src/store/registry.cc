#include "store/registry.h"

#include <map>
#include <utility>

#include "core/error.h"
#include "store/select_all.h"

namespace fireline {
namespace {

Result<RegisteredTable> RegisteredTableIn(const sqlite::Row& row) {
  return RegisteredTable{.ids = {row.Integer(0), row.Integer(1), row.Integer(2)},
                         .from_hub = row.Integer(3) != 0,
                         .name = {row.Text(4), row.Text(5), row.Text(6)},
                         .dataset = row.Text(7),
                         .table_type = row.Text(8),
                         .catalog_type = row.Text(9),
                         .query = row.Text(10),
                         .row_filter = row.Text(11),
                         .scan_limit = row.IntegerIfAny(12)};
}

Result<TableSuite> TableSuiteIn(const sqlite::Row& row) {
  return TableSuite{row.Integer(0), row.Integer(1), row.Text(2), row.Integer(3) != 0, row.Text(4)};
}

Result<Assertion> AssertionIn(const sqlite::Row& row) {
  return Assertion{row.Integer(0), row.Text(1), row.Text(2)};
}

Result<std::string> SuiteNameIn(const sqlite::Row& row) { return row.Text(0); }

Result<std::vector<Assertion>> AssertionsOf(sqlite::Database& database, const TableSuite& suite) {
  return SelectAll(database,
                   "SELECT id, type, kwargs FROM assertions WHERE table_id = ? AND suite_id = ? "
                   "ORDER BY position",
                   {suite.table, suite.id}, AssertionIn);
}

template <class Item>
Result<std::optional<Item>> FirstIfAny(Result<std::vector<Item>> items) {
  if (!items) return std::unexpected(items.error());
  return items->empty() ? std::nullopt : std::optional(std::move(items->front()));
}

}  // namespace

Result<std::vector<RegisteredTable>> Registry::Tables() {
  return SelectAll(database_, "SELECT * FROM registered_tables ORDER BY id", {}, RegisteredTableIn);
}

Result<std::optional<RegisteredTable>> Registry::FindTable(std::int64_t id) {
  return FirstIfAny(SelectAll(database_, "SELECT * FROM registered_tables WHERE id = ?", {id},
                              RegisteredTableIn));
}

Result<std::optional<RegisteredTable>> Registry::FindTable(const TableName& name) {
  return FirstIfAny(SelectAll(
      database_, "SELECT * FROM registered_tables WHERE catalog = ? AND schema = ? AND name = ?",
      {name.catalog, name.schema, name.table}, RegisteredTableIn));
}

Result<RegisteredTable> Registry::SaveTable(const RegisteredTable& table) {
  constexpr std::string_view kSql = R"sql(
    INSERT INTO registered_tables VALUES (
      nullif(?1, 0),
      coalesce(nullif(?2, 0),
               (SELECT schema_id FROM registered_tables WHERE catalog = ?5 AND schema = ?6),
               (SELECT max(schema_id) + 1 FROM registered_tables), 1),
      coalesce(nullif(?3, 0),
               (SELECT catalog_id FROM registered_tables WHERE catalog = ?5),
               (SELECT max(catalog_id) + 1 FROM registered_tables), 1),
      ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
    ON CONFLICT (id) DO UPDATE SET
      schema_id = excluded.schema_id, catalog_id = excluded.catalog_id, from_hub = ?4,
      catalog = ?5, schema = ?6, name = ?7, dataset = ?8, table_type = ?9, catalog_type = ?10,
      query = ?11, row_filter = ?12, scan_limit = ?13
    RETURNING *)sql";
  return FIRELINE_TRY(
             SelectAll(database_, kSql,
                       {table.ids.table, table.ids.schema, table.ids.catalog,
                        std::int64_t{table.from_hub}, table.name.catalog, table.name.schema,
                        table.name.table, table.dataset, table.table_type, table.catalog_type,
                        table.query, table.row_filter, sqlite::OrNull(table.scan_limit)},
                       RegisteredTableIn))
      .front();
}

Status Registry::RemoveTable(std::int64_t id) {
  return database_.Run("DELETE FROM registered_tables WHERE id = ?", {id});
}

Result<std::vector<TableSuite>> Registry::Suites(std::optional<std::int64_t> table,
                                                 std::optional<std::int64_t> suite) {
  const std::string sql = fmt::format(
      "SELECT table_id, suite_id, name, active, document FROM table_suites "
      "JOIN suites ON id = suite_id WHERE {} AND suite_id = coalesce(?2, suite_id) ORDER BY 1, 2",
      table ? "table_id = ?1" : "?1 IS NULL");
  std::vector<TableSuite> suites = FIRELINE_TRY(
      SelectAll(database_, sql, {sqlite::OrNull(table), sqlite::OrNull(suite)}, TableSuiteIn));
  for (TableSuite& each : suites) each.assertions = FIRELINE_TRY(AssertionsOf(database_, each));
  return suites;
}

Result<std::optional<std::string>> Registry::SuiteName(std::int64_t id) {
  return FirstIfAny(
      SelectAll(database_, "SELECT name FROM suites WHERE id = ?", {id}, SuiteNameIn));
}

Result<std::optional<std::int64_t>> Registry::SuiteId(const std::string& name) {
  return database_.Integer("SELECT id FROM suites WHERE name = ?", {name});
}

Result<TableSuite> Registry::SaveSuite(TableSuite suite) {
  std::optional<std::int64_t> id = FIRELINE_TRY(SuiteId(suite.name));
  if (!id) {
    id = FIRELINE_TRY(
        database_.Integer("INSERT INTO suites (name) VALUES (?) RETURNING id", {suite.name}));
  }
  suite.id = *id;
  std::multimap<std::pair<std::string, std::string>, std::int64_t> former_ids;
  for (const Assertion& former : FIRELINE_TRY(AssertionsOf(database_, suite)))
    former_ids.emplace(std::pair(former.type, former.kwargs), former.id);
  FIRELINE_TRY(RemoveSuite(suite));
  FIRELINE_TRY(database_.Run("INSERT INTO table_suites VALUES (?, ?, ?, ?)",
                             {suite.table, suite.id, std::int64_t{suite.active}, suite.document}));
  for (std::int64_t position = 0; Assertion& assertion : suite.assertions) {
    const auto [same, end] = former_ids.equal_range({assertion.type, assertion.kwargs});
    const std::int64_t kept_id = same == end ? 0 : former_ids.extract(same).mapped();
    assertion.id = *FIRELINE_TRY(database_.Integer(
        "INSERT INTO assertions VALUES (nullif(?, 0), ?, ?, ?, ?, ?) RETURNING id",
        {kept_id, suite.table, suite.id, position++, assertion.type, assertion.kwargs}));
  }
  return suite;
}

Status Registry::SetActive(const TableSuite& suite, bool active) {
  return database_.Run("UPDATE table_suites SET active = ? WHERE table_id = ? AND suite_id = ?",
                       {std::int64_t{active}, suite.table, suite.id});
}

Status Registry::RemoveSuite(const TableSuite& suite) {
  return database_.Run("DELETE FROM table_suites WHERE table_id = ? AND suite_id = ?",
                       {suite.table, suite.id});
}

}  // namespace fireline
