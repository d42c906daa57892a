#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "expr/lexer.h"
#include "expr/parameters.h"

namespace fireline {

/// What a suite's query calls its source.
inline constexpr std::string_view kPrimaryTable = "primary";

/// How a suite's whole query is written, and how the engine that will run it spells things.
struct Respelling {
  Lexicon from = Lexicon::kSpark;
  Lexicon to = Lexicon::kSpark;
  /// Without them, the result is good for parsing alone.
  const Parameters* parameters = nullptr;
  std::int64_t now = 0;
  std::function<std::string(std::string_view)> name;
  /// For strings, numbers, booleans, dates and timestamps.
  std::function<Result<std::string>(const Value&)> literal;
};

/// Makes a whole query fit to stand in brackets: parameters and the clock become literals, and
/// comments and a closing semicolon go. The result has passed the guard, as the engine will see it.
Result<std::string> RespellQuery(std::string_view sql, const Respelling& respelling);

}  // namespace fireline
