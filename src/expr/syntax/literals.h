#pragma once

#include <string_view>

#include "expr/expr.h"
#include "expr/parameters.h"
#include "expr/syntax/token_cursor.h"
#include "fireline/value.h"

namespace fireline {

/// A number token, with any sign before it: `-7`, `1.50`, `1e3`, `10L`, `2.5BD`.
Result<Value> NumberLiteral(std::string_view text);

/// Whether a word before a string gives it a type, as in `date '2024-02-29'` and `x'1F'`.
bool IsLiteralPrefix(std::string_view lower_word);
Result<Value> PrefixedLiteral(std::string_view lower_word, std::string_view text);

/// Whether the tokens from `ahead` on can be what follows `INTERVAL`.
bool SeesIntervalAmount(const TokenCursor& tokens, std::size_t ahead);
/// Reads what follows `INTERVAL`: `3 days 2 hours`, `'3 days'` or `'1-6' YEAR TO MONTH`.
Result<ExprPtr> TakeInterval(TokenCursor& tokens, const Parameters& parameters);

}  // namespace fireline
