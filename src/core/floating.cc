#include "core/floating.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

namespace fireline {
namespace {

template <class Floating>
std::string ShortestDigits(Floating value, std::chars_format format) {
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, format).ptr};
}

template <class Floating>
std::string FormatAsJava(Floating value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  const auto with_point = [](std::string digits) {
    if (!digits.contains('.')) digits += ".0";
    return digits;
  };
  const Floating size = std::abs(value);
  if (size == 0 || (size >= static_cast<Floating>(1e-3) && size < static_cast<Floating>(1e7))) {
    return with_point(ShortestDigits(value, std::chars_format::fixed));
  }
  const std::string text = ShortestDigits(value, std::chars_format::scientific);
  const std::size_t e = text.find('e');
  return with_point(text.substr(0, e)) + 'E' + std::to_string(std::stoi(text.substr(e + 1)));
}

}  // namespace

std::string FormatDouble(double value) { return FormatAsJava(value); }

std::string FormatFloat(float value) { return FormatAsJava(value); }

double WidenByDigits(float value) {
  const std::string digits = ShortestDigits(value, std::chars_format::scientific);
  double wide = value;
  std::from_chars(digits.data(), digits.data() + digits.size(), wide);
  return wide;
}

}  // namespace fireline
