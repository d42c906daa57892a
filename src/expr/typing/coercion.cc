#include "expr/typing/coercion.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/decimal.h"
#include "expr/binder.h"

namespace fireline {
namespace {

using enum TypeId;

Type WiderNumber(const Type& left, const Type& right) {
  if (left.id() != kDecimal && right.id() != kDecimal) return std::max(left.id(), right.id());
  if (left.IsFloating() || right.IsFloating()) return kDouble;
  const Type a = DecimalFor(left);
  const Type b = DecimalFor(right);
  const int whole = std::max(a.precision() - a.scale(), b.precision() - b.scale());
  const int scale = std::min(std::max(a.scale(), b.scale()), kMaxDecimalPrecision - whole);
  return Type::Decimal(whole + scale, scale);
}

bool HaveSameShape(const Type& left, const Type& right) {
  return left.IsNested() && left.id() == right.id() &&
         left.children().size() == right.children().size();
}

std::optional<Type> WiderNested(const Type& left, const Type& right) {
  std::vector<Field> fields;
  for (const Field& field : left.children()) {
    std::optional<Type> wider = WiderType(field.type, right.children()[fields.size()].type);
    if (!wider) return std::nullopt;
    fields.push_back({field.name, *std::move(wider)});
  }
  if (left.id() == kArray) return Type::Array(fields[0].type);
  if (left.id() == kMap) return Type::Map(fields[0].type, fields[1].type);
  return Type::Struct(std::move(fields));
}

bool HoldsInterval(const Type& type) {
  return IsInterval(type) || std::ranges::any_of(type.children(), HoldsInterval, &Field::type);
}

}  // namespace

std::optional<Type> WiderType(const Type& left, const Type& right) {
  if (left == right || right.id() == kNull) return left;
  if (left.id() == kNull) return right;
  if (left.IsNumeric() && right.IsNumeric()) return WiderNumber(left, right);
  if (left.IsTemporal() && right.IsTemporal()) return kTimestamp;
  if (HaveSameShape(left, right)) return WiderNested(left, right);
  if (left.id() != kString && right.id() != kString) return std::nullopt;
  const Type& other = left.id() == kString ? right : left;
  if (other.IsNumeric() || other.IsTemporal()) return kString;
  return std::nullopt;
}

std::optional<Type> ComparisonType(const Type& left, const Type& right) {
  if (left.id() == kMap || right.id() == kMap) return std::nullopt;
  if ((left.id() == kString) == (right.id() == kString)) return WiderType(left, right);
  const Type& other = left.id() == kString ? right : left;
  if (other.id() == kNull) return kString;
  if (other.id() == kDecimal) return kDouble;
  if (other.IsNested() || IsInterval(other)) return std::nullopt;
  return other;
}

bool CanCast(const Type& from, const Type& to) {
  if (from == to || from.id() == kNull) return true;
  // An interval's text and number depend on its declared units, which our types do not keep.
  if (to.id() == kString) return !HoldsInterval(from);
  if (HaveSameShape(from, to)) {
    return std::ranges::equal(from.children(), to.children(), CanCast, &Field::type, &Field::type);
  }
  if (to.id() == kBinary) return from.id() == kString;
  if (to.id() == kDate) return from.id() == kString || from.IsTemporal();
  const auto is_scalar = [](const Type& type) {
    return type.id() == kBoolean || type.IsNumeric() || type.IsTemporal();
  };
  return is_scalar(to) && (is_scalar(from) || from.id() == kString);
}

bool CanCastImplicitly(const Type& from, const Type& to) {
  if (from == to || from.id() == kNull) return true;
  if (from.IsNested()) {
    return from.id() == kArray && to.id() == kArray &&
           CanCastImplicitly(ElementType(from), ElementType(to));
  }
  if (to.id() == kString) return !IsInterval(from);
  if (from.id() == kString) return to.IsNumeric() || to.IsTemporal() || to.id() == kBinary;
  return (from.IsNumeric() && to.IsNumeric()) || (from.IsTemporal() && to.IsTemporal());
}

Type DecimalFor(const Type& type) {
  switch (type.id()) {
    case kTinyint:
      return Type::Decimal(3, 0);
    case kSmallint:
      return Type::Decimal(5, 0);
    case kInt:
      return Type::Decimal(10, 0);
    case kBigint:
      return Type::Decimal(20, 0);
    default:
      return type;
  }
}

Type AdjustedDecimal(int precision, int scale) {
  if (precision <= kMaxDecimalPrecision) return Type::Decimal(precision, scale);
  const int room = kMaxDecimalPrecision - (precision - scale);
  return Type::Decimal(kMaxDecimalPrecision, std::max(room, std::min(scale, 6)));
}

}  // namespace fireline
