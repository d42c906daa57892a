#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"
#include "engines/local/rows/staged_folder.h"
#include "expr/logic.h"
#include "query/records/queries.h"

namespace fireline::records {
namespace {

constexpr std::array<std::string_view, 5> kEnvelopeColumns = {"features", "data", "source",
                                                              "flight", "issues"};

/// JSON leaves out a column that is null in every record, or gives it no type.
ExprPtr ColumnOrNulls(const StoredRecords& records, const std::string& name) {
  const ExprPtr column = records.Column(name);
  return column && column->type.id() != TypeId::kNull ? column
                                                      : Literal(Value::Null(TypeId::kString));
}

/// A struct's fields, or else the column itself.
Result<std::vector<Shape>> Spread(const StoredRecords& records, const std::string& name) {
  const ExprPtr column = ColumnOrNulls(records, name);
  if (column->type.id() != TypeId::kStruct) return std::vector<Shape>{{name, column}};
  std::vector<Shape> fields;
  for (const Field& field : column->type.children()) {
    const ExprPtr value = Call("[]", {column, Literal(Value::String(field.name))});
    fields.push_back({field.name, FIRELINE_TRY(Bind(value, records.context()))});
  }
  return fields;
}

Status AddCustomColumns(const StoredRecords& records, std::vector<Shape>& columns) {
  for (const std::string& name : records.options().with) {
    const ExprPtr column = records.Column(name);
    if (!column || std::ranges::contains(kEnvelopeColumns, column->name))
      return UsageError("--with: the records have no custom column {}", Quoted(name));
    if (std::ranges::contains(columns, column->name, &Shape::name))
      return UsageError("--with: there is a column {} already", Quoted(name));
    columns.push_back({column->name, column});
  }
  return {};
}

Result<RowOutput> PlanView(const StoredRecords& records, View view) {
  if (records.is_exploded())
    return UsageError("this needs records, and {} holds exploded issues", records.options().source);
  RowOutput output{records.options().to, records.error_rows()};
  if (view == View::kRecords || view == View::kErrorRecords) {
    if (view == View::kRecords) output.filter = records.all_rows();
    for (const ExprPtr& column : records.Columns())
      output.columns.push_back({column->name, column});
    return output;
  }
  output.columns = FIRELINE_TRY(Spread(records, view == View::kData ? "data" : "source"));
  output.filter = view == View::kData
                      ? records.data_rows()
                      : And(records.error_rows(), IsNotNull(ColumnOrNulls(records, "source")));
  FIRELINE_TRY(AddCustomColumns(records, output.columns));
  return output;
}

}  // namespace

Status ListView(const StoredRecords& records, View view, Answer& answer) {
  if (records.is_exploded() && (view == View::kRecords || view == View::kErrorRecords)) {
    FIRELINE_TRY(answer.Begin(records.record_type().children()));
    return records.ForEach(
        {.errors_only = view == View::kErrorRecords},
        [&](const StoredRecord& record) { return answer.Add(record.whole.items()); });
  }
  const RowOutput output = FIRELINE_TRY(PlanView(records, view));
  RowQuery query{.filter = output.filter, .limit = records.options().limit};
  std::vector<Field> fields;
  for (const Shape& column : output.columns) {
    query.columns.push_back(column.value);
    fields.push_back({column.name, column.value->type});
  }
  FIRELINE_TRY(answer.Begin(fields));
  return records.rows().Read(
      query, [&](std::span<const Value> row, std::int64_t) { return answer.Add(row); });
}

Result<std::int64_t> WriteView(const StoredRecords& records, View view) {
  const RowOutput output = FIRELINE_TRY(PlanView(records, view));
  const bool overwrite = records.options().overwrite;
  FIRELINE_TRY(records.dataset().CheckFolder(output.folder, overwrite));
  FIRELINE_TRY(CheckOutsideSource(output.folder, PathOf(records.source(), records.options())));
  return FIRELINE_TRY(records.rows().Write({&output, 1}, overwrite)).front();
}

}  // namespace fireline::records
