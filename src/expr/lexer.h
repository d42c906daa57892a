#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "expr/dialect.h"
#include "fireline/error.h"

namespace fireline {

/// Whose rules say where quotes and comments end.
///
///            Strings                             Names     Comments
///   Spark    '…' and "…" with escapes, r'…'      `…`       nest, and `/*+` opens a hint
///   Trino    '…'                                 "…", `…`  do not nest
///   DuckDB   '…', e'…' with escapes, $tag$…$tag$ "…"       nest
enum class Lexicon { kSpark, kTrino, kDuckDb };

constexpr Lexicon LexiconOf(Dialect dialect) {
  return dialect == Dialect::kSpark ? Lexicon::kSpark : Lexicon::kTrino;
}

struct Token {
  enum class Kind {
    kWord,  ///< A keyword or a bare name.
    kQuotedName,
    kString,
    kNumber,     ///< With its suffix, if any.
    kSymbol,     ///< An operator, or any other character.
    kParameter,  ///< `${K}`; `text` is K.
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

/// Splits SQL into tokens, leaving out comments. Fails on an unclosed quote or comment, and past
/// 4,000,000 tokens.
Result<std::vector<Token>> Tokenize(std::string_view sql, Lexicon lexicon = Lexicon::kSpark);

/// As `Tokenize`, without the semicolons that close the text.
Result<std::vector<Token>> TokenizeStatement(std::string_view sql, Lexicon lexicon);

}  // namespace fireline
