#pragma once

#include "expr/syntax/token_cursor.h"
#include "fireline/type.h"

namespace fireline {

/// Reads the type that starts at the cursor, inside `nesting` other types.
Result<Type> TakeType(TokenCursor& tokens, int nesting = 0);

}  // namespace fireline
