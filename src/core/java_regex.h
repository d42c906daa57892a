#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"

namespace fireline {

/// Rewrites a pattern of Java 21 as one that means the same to PCRE2, in UTF mode and with
/// extended classes. Nothing is passed through unread: the two agree on most syntax, but differ
/// on `.`, `$`, case folding, nested classes and much that one of them rejects.
Result<std::string> TranslateJavaRegex(std::string_view pattern);

/// One part of that translation.
struct RegexElement {
  enum class Kind {
    kOther,
    kCharacter,       ///< It matches one character: a literal or a class.
    kGroup,           ///< It opens a group that asserts nothing.
    kEndBeforeBreak,  ///< `$`, outside multi-line mode.
  };

  std::string pcre;
  Kind kind = Kind::kOther;
  char literal = 0;  ///< If it matches just this ASCII character.
};

Result<std::vector<RegexElement>> ElementsOfJavaRegex(std::string_view pattern);

/// PCRE2's class for Java's `\p{name}`.
Result<std::string> TranslateJavaProperty(std::string_view name, bool ignore_case,
                                          bool unicode_classes);

}  // namespace fireline
