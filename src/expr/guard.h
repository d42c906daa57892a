#pragma once

#include <string_view>

#include "expr/dialect.h"
#include "fireline/error.h"

namespace fireline {

/// The read-only guard. Refuses SQL unless it is one statement that only reads. It splits the text
/// into tokens as the server would, so quotes and comments hide nothing and trip nothing.
Status CheckReadOnly(std::string_view sql, Dialect dialect);

}  // namespace fireline
