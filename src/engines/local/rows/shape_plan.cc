#include "engines/local/rows/shape_plan.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include <arrow/array.h>
#include <arrow/array/concatenate.h>
#include <arrow/compute/api_vector.h>
#include <arrow/record_batch.h>

#include "engines/arrow/arrow_status.h"
#include "engines/local/columnar/arrow_export.h"
#include "engines/local/rows/parquet_part.h"
#include "engines/local/scan/row_selection.h"

namespace fireline {
namespace {

Result<std::shared_ptr<arrow::Array>> TakeRows(
    const arrow::Array& array, std::span<const std::uint32_t> rows,
    const std::shared_ptr<arrow::Buffer>& valid = nullptr) {
  const arrow::UInt32Array indices(std::ssize(rows), arrow::Buffer::Wrap(rows.data(), rows.size()),
                                   valid);
  return FromArrow(arrow::compute::Take(array, indices));
}

/// Whether our own column gives back the stored values in the stored Parquet type. It is faster to
/// read, and the rules may have read it anyway.
bool SurvivesReading(const arrow::DataType& stored, const Type& type) {
  if (stored.id() == arrow::Type::STRING || stored.id() == arrow::Type::BINARY) return true;
  if (stored.id() == arrow::Type::TIMESTAMP)
    return static_cast<const arrow::TimestampType&>(stored).unit() == arrow::TimeUnit::MICRO;
  return !type.IsNested() && stored.Equals(*TypeToArrow(type));
}

/// A struct that is null has nulls in its fields, which the writer refuses for required ones.
ArrowType WithOptionalFields(const ArrowType& type) {
  const auto optional = [](const std::shared_ptr<arrow::Field>& field) {
    return arrow::field(field->name(), WithOptionalFields(field->type()));
  };
  if (type->id() == arrow::Type::LIST) return arrow::list(optional(type->field(0)));
  if (type->id() == arrow::Type::MAP) {
    const auto& map = static_cast<const arrow::MapType&>(*type);
    return arrow::map(map.key_type(), optional(map.item_field()));
  }
  if (type->id() != arrow::Type::STRUCT) return type;
  return arrow::struct_(
      arrow::FieldVector(std::from_range, type->fields() | std::views::transform(optional)));
}

}  // namespace

/// Some rows of a batch, and the expressions over them.
class ShapePlan::Rows {
 public:
  Rows(const ShapePlan& plan, Batch batch)
      : plan_(plan), batch_(std::move(batch)), evaluator_(plan.program_, plan.requests_) {
    evaluator_.SetBatch(batch_);
  }

  [[nodiscard]] std::size_t count() const { return batch_.rows; }
  Result<const Column*> Evaluate(Program::Slot slot) { return evaluator_.Evaluate(slot); }

  /// Null for a file that lacks the column.
  [[nodiscard]] Array Stored(std::size_t request) const {
    const Column& column = batch_.columns[request];
    return column.dictionary ? nullptr : std::static_pointer_cast<arrow::Array>(column.data);
  }

  Result<RowSelection> Having(const Node& node) {
    return node.when ? RowSelection(*FIRELINE_TRY(Evaluate(*node.when))) : RowSelection(count());
  }

  /// The node's columns alone. They are flat, or each batch would work on a whole dictionary.
  Result<Batch> Take(const Node& node, RowSelection& selection) const {
    Batch taken{selection.count(), std::vector<Column>(batch_.columns.size())};
    for (const std::size_t input : node.inputs) {
      Column& column = taken.columns[input];
      if (column.data) continue;
      if (!plan_.requests_[input].as_stored) {
        column = selection.Apply(batch_.columns[input]).Flat();
      } else if (const Array stored = Stored(input)) {
        column.data = FIRELINE_TRY(TakeRows(*stored, selection.Indices()));
      }
    }
    return taken;
  }

 private:
  const ShapePlan& plan_;
  Batch batch_;
  Evaluator evaluator_;
};

Result<std::unique_ptr<ShapePlan>> ShapePlan::Make(Table& table,
                                                   std::span<const RowOutput> outputs) {
  auto plan = std::make_unique<ShapePlan>();
  for (const RowOutput& output : outputs) {
    std::vector<std::size_t> inputs;
    plan->outputs_.push_back(FIRELINE_TRY(plan->Compile(
        {.kind = Shape::Kind::kStruct, .children = output.columns, .when = output.filter}, table,
        inputs)));
    plan->schemas_.push_back(arrow::schema(plan->outputs_.back().type->fields()));
  }
  return plan;
}

Result<ShapePlan::Node> ShapePlan::Compile(const Shape& shape, Table& table,
                                           std::vector<std::size_t>& inputs) {
  Node node{shape.kind};
  if (shape.when) node.when = FIRELINE_TRY(CompileExpr(shape.when, inputs));
  arrow::FieldVector fields;
  for (const Shape& child : shape.children) {
    node.children.push_back(FIRELINE_TRY(Compile(child, table, node.inputs)));
    fields.push_back(arrow::field(child.name, node.children.back().type, !child.required));
  }
  if (shape.kind == Shape::Kind::kValue) FIRELINE_TRY(CompileValue(shape.value, table, node));
  if (shape.kind == Shape::Kind::kStruct) node.type = arrow::struct_(fields);
  if (shape.kind == Shape::Kind::kList) node.type = arrow::list(fields.front()->type());
  inputs.append_range(node.inputs);
  return node;
}

Status ShapePlan::CompileValue(ExprPtr value, Table& table, Node& node) {
  node.zone = "UTC";
  const ArrowType stored =
      value->kind == Expr::Kind::kColumn ? FIRELINE_TRY(table.StoredType(value->column)) : nullptr;
  if (stored && SurvivesReading(*stored, value->type)) {
    if (stored->id() == arrow::Type::TIMESTAMP)
      node.zone = static_cast<const arrow::TimestampType&>(*stored).timezone();
  } else if (stored && ParquetCanHold(WithOptionalFields(stored))) {
    node.type = WithOptionalFields(stored);
    node.stored = Request({.column = value->column, .as_stored = true});
    node.inputs.push_back(*node.stored);
    return {};
  }
  const bool is_doubtful = value->type.IsNested() || value->type.id() == TypeId::kMonthInterval;
  if (is_doubtful && !ParquetCanHold(TypeToArrow(value->type)))
    value = TypedCall("cast", {value}, TypeId::kString);
  node.type = TypeToArrow(value->type, node.zone);
  node.value = FIRELINE_TRY(CompileExpr(value, node.inputs));
  return {};
}

Result<Program::Slot> ShapePlan::CompileExpr(const ExprPtr& expr,
                                             std::vector<std::size_t>& inputs) {
  const Program::Slot slot = FIRELINE_TRY(program_.Add(expr));
  for (const ColumnRequest& request : program_.Inputs(slot)) inputs.push_back(Request(request));
  return slot;
}

std::size_t ShapePlan::Request(ColumnRequest request) {
  const std::size_t position = std::ranges::find(requests_, request) - requests_.begin();
  if (position == requests_.size()) requests_.push_back(request);
  return position;
}

Result<std::shared_ptr<arrow::RecordBatch>> ShapePlan::Build(std::size_t output,
                                                             const Batch& batch) const {
  const Node& node = outputs_[output];
  Rows all(*this, batch);
  RowSelection kept = FIRELINE_TRY(all.Having(node));
  if (kept.count() == 0) return nullptr;
  Rows rows(*this, FIRELINE_TRY(all.Take(node, kept)));
  return arrow::RecordBatch::Make(schemas_[output], rows.count(),
                                  FIRELINE_TRY(BuildPresent(node, rows))->data()->child_data);
}

Result<ShapePlan::Array> ShapePlan::BuildNullable(const Node& node, Rows& rows) const {
  RowSelection present = FIRELINE_TRY(rows.Having(node));
  if (present.all()) return BuildPresent(node, rows);
  if (present.count() == 0) return FromArrow(arrow::MakeArrayOfNull(node.type, rows.count()));
  Rows some(*this, FIRELINE_TRY(rows.Take(node, present)));
  std::vector<std::uint32_t> places(rows.count());
  std::vector<std::uint8_t> valid(rows.count());
  for (std::uint32_t place = 0; const std::uint32_t row : present.Indices()) {
    places[row] = place++;
    valid[row] = 1;
  }
  return TakeRows(*FIRELINE_TRY(BuildPresent(node, some)), places, PackBits(valid));
}

Result<ShapePlan::Array> ShapePlan::BuildPresent(const Node& node, Rows& rows) const {
  if (node.value)
    return arrow::MakeArray(ColumnToArrow(*FIRELINE_TRY(rows.Evaluate(*node.value)), node.zone));
  if (node.stored) {
    Array stored = rows.Stored(*node.stored);
    if (!stored) return FromArrow(arrow::MakeArrayOfNull(node.type, rows.count()));
    // Files may differ in what does not change a value, such as the name of a list's element.
    return stored->type() == node.type ? stored : FromArrow(stored->View(node.type));
  }
  if (node.kind == Shape::Kind::kList) return BuildList(node, rows);
  arrow::ArrayVector fields;
  for (const Node& child : node.children)
    fields.push_back(FIRELINE_TRY(BuildNullable(child, rows)));
  return std::make_shared<arrow::StructArray>(node.type, rows.count(), fields);
}

Result<ShapePlan::Array> ShapePlan::BuildList(const Node& node, Rows& rows) const {
  // The items are built one kind after another, and then put in the order of their rows.
  arrow::ArrayVector kinds;
  std::vector<std::uint32_t> owners;
  for (const Node& item : node.children) {
    RowSelection having = FIRELINE_TRY(rows.Having(item));
    if (having.count() == 0) continue;
    Rows some(*this, FIRELINE_TRY(rows.Take(item, having)));
    kinds.push_back(FIRELINE_TRY(BuildPresent(item, some)));
    owners.append_range(having.Indices());
  }
  if (kinds.empty()) return FromArrow(arrow::MakeArrayOfNull(node.type, rows.count()));

  std::vector<std::int32_t> offsets(rows.count() + 1);
  std::vector<std::uint8_t> valid(rows.count());
  for (const std::uint32_t row : owners) {
    ++offsets[row + 1];
    valid[row] = 1;
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<std::int32_t> next = offsets;
  std::vector<std::uint32_t> order(owners.size());
  for (std::uint32_t item = 0; item < owners.size(); ++item) order[next[owners[item]]++] = item;
  const Array items =
      FIRELINE_TRY(TakeRows(*FIRELINE_TRY(FromArrow(arrow::Concatenate(kinds))), order));
  return std::make_shared<arrow::ListArray>(node.type, rows.count(),
                                            arrow::Buffer::FromVector(std::move(offsets)), items,
                                            PackBits(valid));
}

}  // namespace fireline
