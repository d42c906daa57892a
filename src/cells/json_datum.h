#pragma once

#include <compare>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// JSON as Python's `json.loads` reads it, which no C++ library does: with NaN and the infinities,
// integers of any length, and half a surrogate pair.

namespace fireline {

/// Deeper text is not JSON to Python either, which runs out of stack.
inline constexpr int kMaxJsonCellDepth = 1'000;

struct JsonDatum {
  enum class Kind { kNull, kBoolean, kNumber, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  double number = 0;  ///< The nearest double; 0 or 1 for a boolean.
  /// A string, in which half a surrogate pair takes three bytes like its neighbours; or the
  /// digits of a number that is written as an integer.
  std::string text;
  std::vector<JsonDatum> items;   ///< Of an array, or the values of an object.
  std::vector<std::string> keys;  ///< Sorted. Of a repeated key, the last value is kept.

  [[nodiscard]] bool Is(Kind wanted) const { return kind == wanted; }
  [[nodiscard]] bool IsWrittenAsInteger() const { return Is(Kind::kNumber) && !text.empty(); }
  /// True of `1.0` too.
  [[nodiscard]] bool IsWhole() const;
  /// Null if this is no object, or has no such key.
  [[nodiscard]] const JsonDatum* Find(std::string_view key) const;
};

bool IsJson(std::string_view text);
std::optional<JsonDatum> ParseJsonDatum(std::string_view text);
/// The JSON string for a text.
std::string QuoteJson(std::string_view text);

/// A total order. Numbers compare exactly, by value, with NaN above the rest.
std::weak_ordering CompareJson(const JsonDatum& left, const JsonDatum& right);

}  // namespace fireline
