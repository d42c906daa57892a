#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace fireline {

/// Whether the text is a JSON object with one of these keys at its top. The text need not be valid
/// or whole, so that a format's own reader gets to name the fault.
bool HasTopJsonKey(std::string_view text, std::span<const std::string_view> keys);

struct JsonKey {
  std::string_view name;  ///< As written, between its quotes.
  int line = 0;
};

/// The first key that its object already has.
std::optional<JsonKey> RepeatedJsonKey(std::string_view text);

}  // namespace fireline
