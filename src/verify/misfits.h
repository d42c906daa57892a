#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/schema.h"
#include "metrics/recipe.h"

namespace fireline {

/// Looks for the cells of a text file that do not parse as the type that `exprs` need. Such a
/// cell reads as null, so whatever read it must fail rather than pass it by in silence.
///
/// The recipe gives a sentence with the first one's line and text, if there is any. It has no
/// measures if every cell is known to parse.
Recipe<std::optional<std::string>> FindMisfits(std::span<const ExprPtr> exprs, const Schema& schema,
                                               bool show_cells);

}  // namespace fireline
