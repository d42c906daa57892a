#pragma once

#include <string>
#include <string_view>

#include "report/json_writer.h"
#include "server/route.h"
#include "store/registry.h"

// How the routes name the registry's tables and suites, and write them.

namespace fireline::server {

/// `catalog.schema.table`
std::optional<TableName> ParseTableName(std::string_view text);

Refusable<RegisteredTable> TableWithId(Registry& registry, std::int64_t id);
Refusable<RegisteredTable> TableNamed(Registry& registry, const TableName& name);
/// By the call's `{table}`, which is an id or a full name.
Refusable<RegisteredTable> TableOfCall(Registry& registry, const Call& call);

/// Refuses a name that is empty, overlong, or not printable text.
Refusable<void> CheckName(std::string_view what, std::string_view name);

/// The ids, names and kinds of a table, as an agent reads them.
JsonObject TableJson(const RegisteredTable& table);
Properties TableProperties();

JsonObject SuiteJson(const TableSuite& suite, const RegisteredTable& table);
Properties SuiteProperties();

}  // namespace fireline::server
