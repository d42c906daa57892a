#pragma once

#include <cstdint>
#include <memory>

#include "engines/local/table.h"

namespace fireline {

/// The table's first rows, in file order, as one chunk. Text files are still read to their end,
/// since their types and faults are those of the whole.
std::unique_ptr<Table> KeepFirstRows(std::unique_ptr<Table> table, std::int64_t rows);

}  // namespace fireline
