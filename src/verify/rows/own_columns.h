#pragma once

#include <string>
#include <vector>

#include "verify/rows/judged_rows.h"

namespace fireline {

/// The source's columns, to be written for the rows where `shown` is true. A column whose type was
/// set keeps it, unless one of those rows has a cell that does not fit: then it is text, with a
/// note about `output`, so that no cell is lost.
Result<std::vector<Shape>> OwnColumns(const JudgedRows& judged, const ExprPtr& shown,
                                      const std::string& output, std::vector<std::string>& notes);

/// Appends a column of ours. One of the source's that has its name gets a number, with a note.
void AppendColumn(Shape column, std::vector<Shape>& columns, std::vector<std::string>& notes);

}  // namespace fireline
