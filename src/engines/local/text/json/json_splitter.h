#pragma once

#include <expected>
#include <memory>
#include <span>
#include <string_view>

#include "engines/local/column/text_arena.h"
#include "engines/local/text/cells/cell.h"

namespace fireline::text {

inline constexpr int kMaxJsonDepth = 64;

/// A field of an object, or an element of an array, which has no key.
struct JsonMember {
  std::string_view key;
  Cell cell;
};

enum class JsonFault { kInvalid, kTooDeep };

/// Takes one level off a JSON object or array. Numbers stay as written, so none loses a digit.
/// Like Spark, it accepts `NaN`, `Infinity` and `-Infinity`.
class JsonSplitter {
 public:
  /// Strings that had escapes are kept in `arena`; other text points into the input.
  explicit JsonSplitter(TextArena& arena);
  ~JsonSplitter();

  /// Checks all of `text`, which lies within a `Block` and starts with a bracket or a brace. The
  /// list lasts until the next call.
  std::expected<std::span<const JsonMember>, JsonFault> Split(std::string_view text);

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

/// Whether the text is a JSON number, boolean or null.
bool IsJsonLiteral(std::string_view text);

}  // namespace fireline::text
