#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/json.h"

namespace fireline::agent {

inline constexpr std::string_view kCustomSql = "custom_sql";

struct TableName {
  std::string catalog;
  std::string schema;
  std::string table;

  [[nodiscard]] bool IsWhole() const {
    return !catalog.empty() && !schema.empty() && !table.empty();
  }
};

/// Which config to ask for: a table's by its name or id, or every table's of a suite.
struct ConfigRequest {
  TableName name;
  std::optional<std::int64_t> table_id;
  std::optional<std::int64_t> suite_id;
  std::vector<std::pair<std::string, std::string>> more;  ///< Parameters that a service adds.
};

// Ids are the service's own, and go back to it as they came. A part that is malformed has a
// `fault`, and spoils no other.

struct Assertion {
  Json mapping_id;
  std::string type;  ///< An expectation's name, or `custom_sql`.
  Json kwargs;       ///< With Spark's names for types in place of those of pandas.
  std::optional<Error> fault;
};

struct SuiteConfig {
  std::string key;  ///< `orders_93`: what its statistics are listed under.
  Json id;
  Json table_id;  ///< If it is null, the results are not saved.
  std::vector<Assertion> assertions;
  std::optional<Error> fault;
};

struct TableConfig {
  TableName name;
  Json schema_id;
  Json catalog_id;
  std::string quality_query;
  bool is_read_through_trino = false;  ///< A virtual view, or a table of an unmanaged catalog.
  std::string custom_sql_source;       ///< What follows `FROM` in `custom_sql` rules on Trino.
  std::optional<std::int64_t> scan_limit;
  std::vector<SuiteConfig> suites;  ///< At least one, if only to hold a fault.
};

/// Reads the body of a reply to `GET /config`. The request fills in what that leaves out.
Result<std::vector<TableConfig>> ReadConfig(std::string_view reply, const ConfigRequest& request);

}  // namespace fireline::agent
