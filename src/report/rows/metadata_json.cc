#include "report/rows/metadata_json.h"

#include <array>
#include <utility>

#include "report/json_writer.h"
#include "report/rows/cell_text.h"

namespace fireline {
namespace {

/// Each key, and Spark's label for it.
constexpr auto kDetailKeys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"createdTime", "Created Time"},
    {"lastAccess", "Last Access"},
    {"owner", "Owner"},
    {"createdBy", "Created By"},
    {"provider", "Provider"},
    {"type", "Type"},
    {"location", "Location"},
    {"statistics", "Statistics"},
});

std::string CellJson(const Value& value) {
  std::string json;
  JsonEncoder(value.type()).Append(value, json);
  return json;
}

std::string ColumnsJson(std::span<const TableMetadata::Column> columns) {
  std::vector<std::string> objects;
  for (const TableMetadata::Column& column : columns) {
    objects.push_back(JsonObject()
                          .Text("name", column.name)
                          .Text("type", column.type)
                          .Text("clickhouse", ClickHouseType(column.type))
                          .Json("comment", CellJson(column.comment))
                          .ToString(4));
  }
  return JsonArray(objects, 2);
}

std::string FilesJson(const TableMetadata::Files& files) {
  return JsonObject()
      .Json("numFiles", CellJson(files.count))
      .Json("totalBytes", CellJson(files.bytes))
      .Json("firstModified", CellJson(files.first_modified))
      .Json("lastModified", CellJson(files.last_modified))
      .ToString(2);
}

}  // namespace

std::string RenderMetadata(const TableMetadata& table) {
  JsonObject document;
  document.Text("table", table.table);
  for (const auto& [key, label] : kDetailKeys) {
    const auto detail = table.details.find(label);
    document.Json(key, detail == table.details.end() ? "null" : JsonString(detail->second));
  }
  document.Json("partitionColumns", JsonList(table.partition_columns, JsonString, 2));
  document.Json("columns", ColumnsJson(table.columns));
  if (table.partitions) {
    std::vector<std::string> names = table.partitions->first_names;
    if (std::ssize(names) < table.partitions->count) names.emplace_back("…");
    document.CountIfAny("partitionCount", table.partitions->count);
    document.Json("partitions", JsonList(names, JsonString, 2));
  }
  if (table.files) document.Json("files", FilesJson(*table.files));
  document.ValueIfAny("rowCount", table.rows);
  return document.ToString(0) + '\n';
}

}  // namespace fireline
