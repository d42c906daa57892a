#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/schema.h"
#include "metrics/recipe.h"

namespace fireline {

/// The columns that an expression reads as their type, though some of their cells do not parse.
std::set<std::size_t> ColumnsWithMisfits(const ExprPtr& expr, const Schema& schema);

/// True for such a cell.
ExprPtr IsMisfit(const Schema& schema, std::size_t column);

/// Looks for the cells of a text file that do not parse as the type that `exprs` need. Such a
/// cell reads as null, so whatever read it must fail rather than pass it by in silence.
///
/// The recipe gives a sentence with the first one's line and text, if there is any. It has no
/// measures if every cell is known to parse.
Recipe<std::optional<std::string>> FindMisfits(std::span<const ExprPtr> exprs, const Schema& schema,
                                               bool show_cells);

}  // namespace fireline
