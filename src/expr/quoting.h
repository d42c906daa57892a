#pragma once

#include <string>
#include <string_view>

namespace fireline {

// Names and texts as `ParseExpression` reads them, for the formats that build their rules as SQL.

std::string InBackticks(std::string_view name);

/// A string literal of exactly this text.
std::string InSqlQuotes(std::string_view text);

/// A string literal in which each `${K}` is still a parameter.
std::string InSqlQuotesWithParameters(std::string_view text);

}  // namespace fireline
