#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace fireline {

/// The number that the whole text spells, as `std::from_chars` reads it, if the type can hold it.
template <class Number, class... Base>
std::optional<Number> NumberFromChars(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace fireline
