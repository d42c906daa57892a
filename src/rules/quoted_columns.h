#pragma once

#include <span>
#include <string>
#include <vector>

#include "rules/selection.h"

namespace fireline {

/// A note for each column that an expression names in double quotes. In most SQL that is the
/// column, but here it is a string, so that `"name" IS NOT NULL` holds for every row.
std::vector<std::string> NotesOnQuotedColumns(std::span<const SelectedRule> rules,
                                              const Schema& schema);

}  // namespace fireline
