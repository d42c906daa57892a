#include "engines/local/duckdb/primary_table.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>

#include "core/text.h"
#include "engines/arrow/arrow_status.h"
#include "engines/local/columnar/arrow_export.h"
#include "engines/local/duckdb/query_rewrite.h"

namespace fireline {
namespace {

/// Each append is a transaction, so it takes about one of DuckDB's row groups.
constexpr std::size_t kBatchesPerAppend = 30;

/// DuckDB's structs need fields, with names that differ in more than case.
bool DuckDbHasType(const Type& type) {
  if (type.id() == TypeId::kStruct && type.children().empty()) return false;
  std::set<std::string> names;
  return std::ranges::all_of(type.children(), [&](const Field& child) {
    return names.insert(AsciiLower(child.name)).second && DuckDbHasType(child.type);
  });
}

}  // namespace

PrimaryTableLoader::PrimaryTableLoader(DuckDbConnection& duckdb, const Schema& schema,
                                       std::span<const ColumnRequest> requests)
    : duckdb_(duckdb) {
  arrow::FieldVector fields;
  std::set<std::string> names;
  for (const ColumnRequest& request : requests) {
    const SchemaColumn& column = schema.columns[request.column];
    Status fault;
    if (!names.insert(AsciiLower(column.name)).second) {
      fault = EvaluationError("SQL cannot tell column {} from one that differs only in case",
                              Quoted(column.name));
    } else if (!DuckDbHasType(column.type)) {
      fault = EvaluationError("column {} is {}, which DuckDB cannot hold", Quoted(column.name),
                              column.type.ToString());
    }
    fields.push_back(fault
                         ? arrow::field(column.name, TypeToArrow(column.type))
                         : arrow::field(fmt::format("(column {})", request.column), arrow::null()));
    columns_.push_back({request.column, std::move(fault)});
  }
  // A table needs a column, even for counting its rows.
  if (fields.empty()) fields.push_back(arrow::field("(no column)", arrow::null()));
  schema_ = arrow::schema(std::move(fields));
}

Status PrimaryTableLoader::Add(const Batch& batch) {
  arrow::ArrayVector arrays(schema_->num_fields());
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    if (!columns_[index].fault) continue;
    auto array = arrow::MakeArray(ColumnToArrow(batch.columns[index]));
    // DuckDB trusts what it is handed, while a file may hold any bytes in a string.
    if (array->ValidateFull().ok()) {
      arrays[index] = std::move(array);
    } else {
      columns_[index].fault = EvaluationError(
          "column {} holds text that is not UTF-8, or another value that its type does not allow",
          Quoted(schema_->field(index)->name()));
    }
  }
  for (std::size_t index = 0; index < arrays.size(); ++index) {
    if (arrays[index]) continue;
    arrays[index] =
        FIRELINE_TRY(FromArrow(arrow::MakeArrayOfNull(schema_->field(index)->type(), batch.rows)));
  }
  waiting_.push_back(arrow::RecordBatch::Make(schema_, batch.rows, std::move(arrays)));
  return waiting_.size() < kBatchesPerAppend ? Status() : Flush();
}

Status PrimaryTableLoader::Flush() {
  const auto reader =
      FIRELINE_TRY(FromArrow(arrow::RecordBatchReader::Make(std::exchange(waiting_, {}), schema_)));
  ArrowArrayStream stream = {};
  FIRELINE_TRY(FromArrow(arrow::ExportRecordBatchReader(reader, &stream)));
  return duckdb_.Append(std::string(kPrimaryTable), stream);
}

Status PrimaryTableLoader::CheckColumns(std::span<const ColumnRequest> columns) const {
  for (const Loaded& loaded : columns_) {
    if (!loaded.fault && std::ranges::contains(columns, loaded.column, &ColumnRequest::column)) {
      return loaded.fault;
    }
  }
  return {};
}

}  // namespace fireline
