#pragma once

#include <span>

#include "engines/local/column/column.h"
#include "engines/local/text/cells/cell_parser.h"

namespace fireline::text {

/// Writes the traits of each cell.
void ClassifyCells(std::span<const Cell> cells, const CellParser& parser, std::span<Traits> traits);

/// Writes the traits of each cell, and converts it to the reading's type, which is a boolean, a
/// number or a time. A cell that does not fit is null.
Column ConvertCells(std::span<const Cell> cells, const CellParser& parser, const Reading& reading,
                    std::span<Traits> traits);

/// The cells as written, in a column of `type`, a string or binary, that points into their text.
Column CellsAsText(std::span<const Cell> cells, std::span<const Traits> traits,
                   const Reading& reading, const Type& type);

}  // namespace fireline::text
