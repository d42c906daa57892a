#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace fireline {

/// Whether the text is a JSON object with one of these keys at its top. The text need not be valid
/// or whole, so that a format's own reader gets to name the fault.
bool HasTopJsonKey(std::string_view text, std::span<const std::string_view> keys);

struct JsonKey {
  std::string_view name;  ///< As written, between its quotes.
  int line = 0;
};

/// The first `most` keys that their objects already have.
std::vector<JsonKey> RepeatedJsonKeys(std::string_view text, std::size_t most);

}  // namespace fireline
