#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/dqdl/document.h"

namespace fireline::dqdl {

struct Token {
  enum class Kind {
    kWord,
    kNumber,
    kString,
    kVariable,   ///< `$name`
    kParameter,  ///< `${name}`, which `--param` fills.
    kSymbol,
    kEnd,
  };

  Kind kind = Kind::kEnd;
  std::string_view text;  ///< As written, quotes included.
  std::size_t offset = 0;
};

/// The last token is `kEnd`.
Result<std::vector<Token>> Tokenise(const Document& document);

/// What follows any white space and comments at the start.
std::string_view SkipSpace(std::string_view text);

/// The word or number at the start, which may be empty.
std::string_view LeadingWord(std::string_view text);

/// The tokens on one line, with a space wherever the file had space or a comment.
std::string SpellTokens(std::span<const Token> tokens);

}  // namespace fireline::dqdl
