#pragma once

#include <optional>

#include "engines/local/column/column.h"

namespace fireline {

/// The type of a column that two files declare differently, or none if they conflict. Structs
/// get the fields of both. Stricter than an expression's coercion: text never absorbs a number.
std::optional<Type> MergeTypes(const Type& left, const Type& right);

/// The column in a type that `MergeTypes` made from its own.
Column Widen(const Column& column, const Type& type);

}  // namespace fireline
