#pragma once

#include <span>
#include <string>

#include "expr/binder.h"
#include "metrics/measure.h"

namespace fireline {

/// The columns that a metric or a rule can take.
enum class Accepts {
  kAnything,
  kFlat,  ///< No struct, map or array.
  kNumbers,
  kOrdered,  ///< Numbers, dates and timestamps.
  kTimes,
  kText,  ///< Strings, and any column of a text file.
};

/// Binds a column key in the view that suits `accepts`. An error names the column and its type,
/// and says that `user` cannot take it.
Result<ExprPtr> BindOperand(const std::string& key, Accepts accepts, std::string_view user,
                            const BindContext& context);

/// The operand as its cells' type, for a column of a text file that is text only in part.
ExprPtr TypedViewOf(const ExprPtr& operand, const Schema& schema);

/// True where the operand has a value, whether or not the value parses.
ExprPtr IsPresent(const ExprPtr& operand, const Schema& schema);

/// True where any operand has a value: the rows that take part in a key.
ExprPtr AnyPresent(std::span<const ExprPtr> operands, const Schema& schema);

/// A bound number as a double.
ExprPtr AsDouble(const ExprPtr& number);

}  // namespace fireline
