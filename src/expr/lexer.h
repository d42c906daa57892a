#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"

namespace fireline {

struct Token {
  enum class Kind {
    kWord,        ///< A keyword or a bare name.
    kQuotedName,  ///< In backticks.
    kString,      ///< In single or double quotes, or raw (`r'…'`).
    kNumber,      ///< With its suffix, if any.
    kSymbol,      ///< An operator, or any other character.
    kParameter,   ///< `${K}`; `text` is K.
  };

  Kind kind = Kind::kSymbol;
  std::string text;        ///< Without quotes, and with escapes resolved.
  std::size_t offset = 0;  ///< Where the token starts in the source.
  std::size_t length = 0;  ///< How many bytes of the source it covers.

  [[nodiscard]] bool IsSymbol(std::string_view symbol) const {
    return kind == Kind::kSymbol && text == symbol;
  }
  /// Ignores case.
  [[nodiscard]] bool IsWord(std::string_view word) const;
};

/// Splits Spark SQL into tokens, leaving out comments. Fails only on an unclosed quote or comment.
Result<std::vector<Token>> Tokenize(std::string_view sql);

}  // namespace fireline
