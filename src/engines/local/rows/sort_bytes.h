#pragma once

#include <cstddef>
#include <string>

#include "engines/local/column/column.h"

namespace fireline {

/// Appends bytes that sort as Spark sorts the cell, with null first. No cell's bytes begin with
/// another's, so those of several cells sort as their tuple does. The column is flat, and not
/// nested.
void AppendSortBytes(const Column& column, std::size_t row, bool descending, std::string& bytes);

}  // namespace fireline
