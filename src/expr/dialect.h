#pragma once

namespace fireline {

/// Whose SQL a whole query is written in, or a tree is printed as.
enum class Dialect { kSpark, kTrino };

}  // namespace fireline
