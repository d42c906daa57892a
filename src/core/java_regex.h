#pragma once

#include <string>
#include <string_view>

#include "fireline/error.h"

namespace fireline {

/// Rewrites a pattern of Java 21 as one that means the same to PCRE2, in UTF mode and with
/// extended classes. Nothing is passed through unread: the two agree on most syntax, but differ
/// on `.`, `$`, case folding, nested classes and much that one of them rejects.
Result<std::string> TranslateJavaRegex(std::string_view pattern);

/// PCRE2's class for Java's `\p{name}`.
Result<std::string> TranslateJavaProperty(std::string_view name, bool ignore_case,
                                          bool unicode_classes);

}  // namespace fireline
