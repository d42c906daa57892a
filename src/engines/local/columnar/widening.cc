#include "engines/local/columnar/widening.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/decimal.h"
#include "engines/local/eval/evaluator.h"
#include "expr/typing/coercion.h"

namespace fireline {
namespace {

int WholeDigitsOf(const Type& type) {
  const Type decimal = DecimalFor(type);
  return decimal.precision() - decimal.scale();
}

std::optional<Type> MergeNumbers(const Type& left, const Type& right) {
  if (left.IsFloating() || right.IsFloating()) return TypeId::kDouble;
  if (left.IsIntegral() && right.IsIntegral()) return std::max(left.id(), right.id());
  const int scale = std::max(left.scale(), right.scale());
  const int precision = std::max(WholeDigitsOf(left), WholeDigitsOf(right)) + scale;
  if (precision > kMaxDecimalPrecision) return std::nullopt;
  return Type::Decimal(precision, scale);
}

/// Fields are matched by name. Arrays and maps give their children fixed names.
std::optional<Type> MergeNested(const Type& left, const Type& right) {
  std::vector<Field> fields(std::from_range, left.children());
  for (const Field& field : right.children()) {
    const auto known = std::ranges::find(fields, field.name, &Field::name);
    if (known == fields.end()) {
      fields.push_back(field);
    } else if (std::optional<Type> merged = MergeTypes(known->type, field.type)) {
      known->type = *std::move(merged);
    } else {
      return std::nullopt;
    }
  }
  if (left.id() == TypeId::kArray) return Type::Array(fields[0].type);
  if (left.id() == TypeId::kMap) return Type::Map(fields[0].type, fields[1].type);
  return Type::Struct(std::move(fields));
}

Column WidenNested(Column column, const Type& type) {
  const std::span<const Field> own = column.type.children();
  std::vector<Column> children;
  for (const Field& field : type.children()) {
    const auto found = std::ranges::find(own, field.name, &Field::name);
    children.push_back(found == own.end()
                           ? Column::Nulls(field.type, column.rows)
                           : Widen(column.children[found - own.begin()], field.type).Flat());
  }
  column.children = std::move(children);
  column.type = type;
  return column;
}

}  // namespace

std::optional<Type> MergeTypes(const Type& left, const Type& right) {
  if (left == right || right.id() == TypeId::kNull) return left;
  if (left.id() == TypeId::kNull) return right;
  if (left.IsNumeric() && right.IsNumeric()) return MergeNumbers(left, right);
  if (left.IsTemporal() && right.IsTemporal()) return TypeId::kTimestamp;
  if (left.IsNested() && left.id() == right.id()) return MergeNested(left, right);
  return std::nullopt;
}

Column Widen(const Column& column, const Type& type) {
  if (column.type == type) return column;
  if (column.type.id() == TypeId::kNull) return Column::Constant(Value::Null(type), column.rows);
  return type.IsNested() ? WidenNested(column.Flat(), type) : CastColumn(column.Flat(), type);
}

}  // namespace fireline
