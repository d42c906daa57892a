#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/schema.h"

namespace fireline {

// How Spark finds the type of a column of text, and reads its cells. Each `cell` is SQL.

/// An aggregate that gives a bit for each class of cell that the column has.
std::string CellSurveySql(const std::string& cell);

/// `seen` is that aggregate's value, and `pinned` the type that the options give the column.
SchemaColumn ColumnFromSurvey(std::string name, std::int64_t seen,
                              const std::optional<Type>& pinned);

/// The cell as a value of the type, or null if it does not fit.
std::string ConvertedCellSql(const std::string& cell, const Type& type);

/// `12.0` as `12`, since it fits an integer type that is pinned.
std::string WithoutZeroFractionSql(const std::string& cell);

}  // namespace fireline
