#include "agent/config.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "core/error.h"
#include "core/from_chars.h"
#include "core/text.h"

namespace fireline::agent {
namespace {

void UseSparkTypeName(Json& name) {
  static const std::map<std::string, std::string_view> spark_names = {
      {"bool", "BooleanType"},
      {"boolean", "BooleanType"},
      {"bytearray", "BinaryType"},
      {"bytes", "BinaryType"},
      {"datetime64[ns]", "TimestampType"},
      {"float", "FloatType"},
      {"float32", "FloatType"},
      {"float64", "DoubleType"},
      {"int", "IntegerType"},
      {"int16", "ShortType"},
      {"int32", "IntegerType"},
      {"int64", "LongType"},
      {"int8", "ByteType"},
      {"str", "StringType"},
      {"string", "StringType"},
      {"timedelta64[ns]", "DayTimeIntervalType"}};
  if (!name.is_string()) return;
  const auto found = spark_names.find(name.get<std::string>());
  if (found != spark_names.end()) name = found->second;
}

Assertion ReadAssertion(const Json& entry) {
  Assertion assertion{MemberOf(entry, "assertion_mapping_id"), "unknown", Json::object()};
  const Json& info = MemberOf(entry, "assertion_info");
  if (info.is_object() && !info.empty()) assertion.type = info.begin().key();
  if (!MemberOf(info, assertion.type).is_object()) {
    assertion.fault = EvaluationError("assertion_info is not {{TYPE: {{KWARGS}}}}").error();
    return assertion;
  }
  Json& kwargs = assertion.kwargs = info.front();
  if (assertion.type == "expect_column_values_to_be_of_type" ||
      assertion.type == "expect_column_values_to_be_in_type_list") {
    if (kwargs.contains("type_")) UseSparkTypeName(kwargs["type_"]);
    if (MemberOf(kwargs, "type_list").is_array())
      std::ranges::for_each(kwargs["type_list"], UseSparkTypeName);
  }
  return assertion;
}

std::string Unquoted(const Json& json) {
  return json.is_string() ? json.get<std::string>() : json.dump();
}

SuiteConfig ReadSuiteConfig(const Json& json, std::size_t position, const std::string& table,
                            const Json& table_id) {
  SuiteConfig suite{.id = MemberOf(json, "suite_id"), .table_id = MemberOf(json, "table_id")};
  if (suite.table_id.is_null()) suite.table_id = table_id;
  suite.key = fmt::format("{}_{}", TextIn(json, "table_name").value_or(table),
                          suite.id.is_null() ? fmt::format("#{}", position) : Unquoted(suite.id));
  const Json& entries = MemberOf(json, "expectations");
  if (suite.id.is_null()) {
    suite.fault = UsageError("the suite has no suite_id").error();
  } else if (entries.is_array()) {
    for (const Json& entry : entries) suite.assertions.push_back(ReadAssertion(entry));
  } else if (json.contains("expectations")) {
    suite.fault = UsageError("the suite's expectations are not a list").error();
  }
  return suite;
}

/// Zero is no limit, as it is to SparkDQAgent.
Result<std::optional<std::int64_t>> ReadScanLimit(const Json& json) {
  if (json.is_null()) return std::nullopt;
  const std::string text = Unquoted(json);
  const std::string_view digits =
      std::string_view(text).substr(0, text.size() - (text.ends_with(".0") ? 2 : 0));
  const std::int64_t rows = NumberFromChars<std::int64_t>(digits).value_or(-1);
  if (rows < 0) return UsageError("scan_limit is {}, which is not a number of rows", Quoted(text));
  return rows == 0 ? std::nullopt : std::optional(rows);
}

/// To pass over such a setting would be to check other rows than were meant.
Status ReadRowSettings(const Json& json, TableConfig& table) {
  for (const auto& [key, target] : {std::pair{"quality_query", &table.quality_query},
                                    {"custom_sql", &table.custom_sql_source}}) {
    const Json& member = MemberOf(json, key);
    if (!member.is_null() && !member.is_string()) return UsageError("{} is not a string", key);
    *target = TrimBlanks(TextIn(json, key).value_or(""));
  }
  table.is_read_through_trino =
      EqualsIgnoreCase(TextIn(json, "catalog_type").value_or(""), "unmanaged") ||
      EqualsIgnoreCase(TextIn(json, "table_type").value_or(""), "VIRTUAL_VIEW");
  table.scan_limit = FIRELINE_TRY(ReadScanLimit(MemberOf(json, "scan_limit")));
  return {};
}

TableConfig ReadTableConfig(const Json& json, const ConfigRequest& request) {
  TableConfig table{.name = request.name,
                    .schema_id = MemberOf(json, "schema_id"),
                    .catalog_id = MemberOf(json, "catalog_id")};
  if (!table.name.IsWhole()) {
    table.name = {TextIn(json, "catalog").value_or(""), TextIn(json, "schema").value_or(""),
                  TextIn(json, "table_name").value_or("")};
  }
  const Json table_id = request.table_id ? Json(*request.table_id) : MemberOf(json, "table_id");
  if (const Json& suites = MemberOf(json, "suites"); suites.is_array()) {
    for (const Json& suite : suites) {
      table.suites.push_back(
          ReadSuiteConfig(suite, table.suites.size() + 1, table.name.table, table_id));
    }
  }
  if (const Status read = ReadRowSettings(json, table); !read) {
    for (SuiteConfig& suite : table.suites) suite.fault = read.error();
  }
  if (table.suites.empty()) {
    const bool is_narrowed = request.suite_id || !request.more.empty();
    const std::string_view which = is_narrowed ? " that fits the request's parameters" : "";
    table.suites.push_back({.key = table.name.table.empty() ? Unquoted(table_id) : table.name.table,
                            .fault = UsageError("the table has no active suite{}", which).error()});
  }
  return table;
}

/// Tables of one name in several schemas may share a suite, and so its key.
void QualifySharedKeys(std::vector<TableConfig>& tables) {
  std::multiset<std::string> keys;
  for (const TableConfig& table : tables)
    keys.insert_range(std::views::transform(table.suites, &SuiteConfig::key));
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const TableName& name = tables[i].name;
    const std::string place =
        name.IsWhole() ? name.catalog + '.' + name.schema : fmt::format("#{}", i + 1);
    for (SuiteConfig& suite : tables[i].suites) {
      if (keys.count(suite.key) > 1) suite.key = place + '.' + suite.key;
    }
  }
}

}  // namespace

Result<std::vector<TableConfig>> ReadConfig(std::string_view reply, const ConfigRequest& request) {
  if (const Status checked = CheckJson(reply); !checked)
    return SourceError("the config cannot be read: {}", checked.error().message);
  const Json json = ParseJson(reply);
  const Json& data = MemberOf(json, "data");
  const Json& listed = data.contains("tables") ? data["tables"] : data;
  if (listed.is_object()) return std::vector{ReadTableConfig(listed, request)};
  if (!listed.is_array()) return SourceError("the config cannot be read: it has no 'data' object");
  if (listed.empty()) return UsageError("the config lists no table");
  // What names one table must not rename several.
  const ConfigRequest given = listed.size() == 1 ? request : ConfigRequest{};
  std::vector<TableConfig> tables;
  for (const Json& table : listed) tables.push_back(ReadTableConfig(table, given));
  QualifySharedKeys(tables);
  return tables;
}

}  // namespace fireline::agent
