#pragma once

#include <optional>

#include "fireline/type.h"

namespace fireline {

/// Whether `cast` takes the pair of types.
bool CanCast(const Type& from, const Type& to);

/// Whether Spark casts an argument of type `from` unasked, where a function takes `to`.
bool CanCastImplicitly(const Type& from, const Type& to);

/// The type in which two operands are compared. Unlike in `WiderType`, text gives way.
std::optional<Type> ComparisonType(const Type& left, const Type& right);

/// The decimal that holds every value of an integral or decimal type.
Type DecimalFor(const Type& type);

/// The type of a decimal result. Past 38 digits the fraction gives way, down to six places.
Type AdjustedDecimal(int precision, int scale);

inline bool IsInterval(const Type& type) {
  return type.id() == TypeId::kInterval || type.id() == TypeId::kMonthInterval;
}

inline const Type& ElementType(const Type& array) { return array.children().front().type; }

}  // namespace fireline
