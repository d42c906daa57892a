#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "verify/rows/judged_rows.h"

namespace fireline {

/// Something to slice rows by: a flat column, a field of a struct, or the source's file.
struct Dimension {
  std::string name;
  std::string sql;                    ///< As people would write it.
  std::optional<std::size_t> column;  ///< The source's column that holds it.
  ExprPtr value;
  ExprPtr position;  ///< A double in the same order, for a number or a time, which is in seconds.
};

/// The first few hundred. If there are more, a note says so.
Result<std::vector<Dimension>> DimensionsOf(const JudgedRows& judged,
                                            std::vector<std::string>& notes);

/// A literal as people would write it.
std::string PlainLiteral(const Value& value);

}  // namespace fireline
