#include "engines/local/rows/value_writer.h"

#include <utility>

#include <arrow/record_batch.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/column/batch.h"
#include "engines/local/columnar/arrow_export.h"

namespace fireline {
namespace {

bool HasType(const Value& value, const Type& type) {
  if (value.is_null()) return true;
  if (value.type() != type) return false;
  if (!type.IsNested()) return true;
  const std::span<const Field> children = type.children();
  const std::vector<Value>& items = value.items();
  const bool is_whole = type.id() == TypeId::kStruct ? items.size() == children.size()
                                                     : items.size() % children.size() == 0;
  for (std::size_t i = 0; is_whole && i < items.size(); ++i) {
    if (!HasType(items[i], children[i % children.size()].type)) return false;
  }
  return is_whole;
}

}  // namespace

Result<std::unique_ptr<ValueWriter>> ValueWriter::Open(const std::string& folder,
                                                       std::vector<Field> columns, bool overwrite) {
  const auto schema = arrow::schema(TypeToArrow(Type::Struct(columns), "UTC")->fields());
  for (const Field& column : columns) {
    if (!ParquetCanHold(TypeToArrow(column.type)))
      return UsageError("Parquet cannot hold {} as {}", Quoted(column.name),
                        column.type.ToString());
  }
  return std::unique_ptr<ValueWriter>(new ValueWriter(
      FIRELINE_TRY(StagedFolder::Begin(folder, overwrite)), std::move(columns), schema));
}

ValueWriter::ValueWriter(std::unique_ptr<StagedFolder> folder, std::vector<Field> columns,
                         const std::shared_ptr<arrow::Schema>& schema)
    : folder_(std::move(folder)),
      columns_(std::move(columns)),
      schema_(schema),
      part_(*folder_, 0, schema),
      pending_(columns_.size()) {}

Status ValueWriter::Add(std::span<const Value> row) {
  FIRELINE_TRY(status_);
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!HasType(row[i], columns_[i].type))
      return UsageError("{} must be of type {}", Quoted(columns_[i].name),
                        columns_[i].type.ToString());
  }
  for (std::size_t i = 0; i < row.size(); ++i) pending_[i].push_back(row[i]);
  if (pending_.front().size() == kBatchRows) status_ = Flush();
  return status_;
}

Status ValueWriter::Flush() {
  const std::int64_t rows = std::ssize(pending_.front());
  arrow::ArrayDataVector arrays;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    arrays.push_back(
        ColumnToArrow(Column::FromValues(columns_[i].type, std::exchange(pending_[i], {})), "UTC"));
  }
  return part_.Add(*arrow::RecordBatch::Make(schema_, rows, std::move(arrays)));
}

Status ValueWriter::Finish() {
  FIRELINE_TRY(std::exchange(status_, UsageError("{} is closed", folder_->name())));
  FIRELINE_TRY(part_.Open());
  FIRELINE_TRY(Flush());
  FIRELINE_TRY(part_.Close());
  FIRELINE_TRY(folder_->Seal());
  return folder_->Commit();
}

}  // namespace fireline
