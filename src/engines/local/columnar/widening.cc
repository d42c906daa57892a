#include "engines/local/columnar/widening.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/decimal.h"
#include "core/text.h"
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

/// Where one of a struct's fields is among another's, or else their number. Arrays and maps give
/// their children fixed names.
std::size_t PlaceAmong(std::span<const Field> others, const Field& field,
                       std::span<const Field> own) {
  auto found = std::ranges::find(others, field.name, &Field::name);
  if (found == others.end() && !HasTwinInCase(field, own)) {
    found = std::ranges::find_if(others, [&](const Field& other) {
      return EqualsIgnoreCase(other.name, field.name) && !HasTwinInCase(other, others);
    });
  }
  return found - others.begin();
}

std::optional<Type> MergeNested(const Type& left, const Type& right) {
  std::vector<Field> fields(std::from_range, left.children());
  for (const Field& field : right.children()) {
    const std::size_t known = PlaceAmong(fields, field, right.children());
    if (known == fields.size()) {
      fields.push_back(field);
    } else if (std::optional<Type> merged = MergeTypes(fields[known].type, field.type)) {
      fields[known].type = *std::move(merged);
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
    const std::size_t found = PlaceAmong(own, field, type.children());
    children.push_back(found == own.size() ? Column::Nulls(field.type, column.rows)
                                           : Widen(column.children[found], field.type).Flat());
  }
  column.children = std::move(children);
  column.type = type;
  return column;
}

}  // namespace

bool HasTwinInCase(const Field& field, std::span<const Field> fields) {
  return std::ranges::any_of(fields, [&](const Field& other) {
    return other.name != field.name && EqualsIgnoreCase(other.name, field.name);
  });
}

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
