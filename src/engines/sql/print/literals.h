#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "expr/dialect.h"
#include "fireline/value.h"

namespace fireline::sql_print {

/// A string literal, for text that is valid UTF-8.
std::string TextSql(std::string_view text, Dialect dialect);

/// An integer or a decimal as people write it, which leaves its type to the server.
std::optional<std::string> BareNumberSql(const Value& value, Dialect dialect);

}  // namespace fireline::sql_print
