#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/sqlite.h"

namespace fireline {

/// Names are matched whatever their ASCII case, as on Spark and Trino.
struct TableName {
  std::string catalog;
  std::string schema;
  std::string table;

  [[nodiscard]] std::string ToString() const { return catalog + '.' + schema + '.' + table; }
};

/// When a table is saved, the registry chooses those that are 0.
struct TableIds {
  std::int64_t table = 0;
  std::int64_t schema = 0;
  std::int64_t catalog = 0;
};

struct RegisteredTable {
  TableIds ids;
  bool from_hub = false;  ///< Whether the ids are a Discovery Hub's.
  TableName name;
  std::string dataset;  ///< The history that its results join.
  std::string table_type;
  std::string catalog_type;
  std::string query;  ///< Empty unless its owner wrote one.
  std::string row_filter;
  std::optional<std::int64_t> scan_limit;
};

/// An expectation as agents are given it.
struct Assertion {
  std::int64_t id = 0;  ///< Lasts while the type and kwargs do, and is never used again.
  std::string type;
  std::string kwargs;  ///< A JSON object.
};

/// What a suite asks of one table. A name has one id, on whichever tables it is.
struct TableSuite {
  std::int64_t table = 0;
  std::int64_t id = 0;
  std::string name;
  bool active = true;
  std::string document;               ///< As it was uploaded.
  std::vector<Assertion> assertions;  ///< One for each of the document's entries.
};

/// The tables and suites that a server hands to agents. The caller holds the transaction.
class Registry {
 public:
  explicit Registry(sqlite::Database& database) : database_(database) {}

  Result<std::vector<RegisteredTable>> Tables();
  Result<std::optional<RegisteredTable>> FindTable(std::int64_t id);
  Result<std::optional<RegisteredTable>> FindTable(const TableName& name);
  /// Replaces the settings of any table of that id, which keeps its suites.
  Result<RegisteredTable> SaveTable(const RegisteredTable& table);
  Status RemoveTable(std::int64_t id);

  /// Of one table, or of one suite, or both, or all; by table and then by suite.
  Result<std::vector<TableSuite>> Suites(std::optional<std::int64_t> table,
                                         std::optional<std::int64_t> suite);
  /// Names and ids outlive a suite's removal, so that results on their way can still be saved.
  Result<std::optional<std::string>> SuiteName(std::int64_t id);
  Result<std::optional<std::int64_t>> SuiteId(const std::string& name);
  /// Replaces the table's suite of that name, and gives it with its ids.
  Result<TableSuite> SaveSuite(TableSuite suite);
  Status SetActive(const TableSuite& suite, bool active);
  Status RemoveSuite(const TableSuite& suite);

 private:
  sqlite::Database& database_;
};

}  // namespace fireline
