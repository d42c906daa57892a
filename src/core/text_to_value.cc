#include "core/text_to_value.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <string>

#include "core/text.h"

namespace fireline {
namespace {

/// Removes a sign, and says whether it was a minus.
bool TakeMinus(std::string_view& text) {
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  return minus;
}

template <class Floating>
std::optional<double> TextToFloating(std::string_view text) {
  using Limits = std::numeric_limits<Floating>;
  text = TrimBlanks(text);
  if (EqualsIgnoreCase(text, "nan")) return Limits::quiet_NaN();
  const double sign = TakeMinus(text) ? -1 : 1;
  if (text.empty()) return std::nullopt;
  if (!IsDigit(text[0]) && text[0] != '.') {
    if (text == "NaN") return Limits::quiet_NaN();
    if (!EqualsIgnoreCase(text, "inf") && !EqualsIgnoreCase(text, "infinity")) return std::nullopt;
    return sign * Limits::infinity();
  }
  // Java reads its own literals: `1.5f`, `2d`, `0x1p3`.
  if (std::string_view("dDfF").contains(text.back())) text.remove_suffix(1);
  const bool is_hex = (text.starts_with("0x") || text.starts_with("0X")) &&
                      text.find_first_of("pP") != std::string_view::npos && text[2] != '-';
  Floating value = 0;
  const auto [end, error] =
      std::from_chars(text.begin() + (is_hex ? 2 : 0), text.end(), value,
                      is_hex ? std::chars_format::hex : std::chars_format::general);
  if (error == std::errc::invalid_argument || end != text.end()) return std::nullopt;
  if (error == std::errc::result_out_of_range) {
    value = std::strtod(std::string(text).c_str(), nullptr) > 1 ? Limits::infinity() : 0;
  }
  return sign * value;
}

}  // namespace

std::optional<std::int64_t> TextToInteger(std::string_view text, bool drop_fraction) {
  text = TrimBlanks(text);
  const bool minus = TakeMinus(text);
  if (text.empty()) return std::nullopt;
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), magnitude);
  if (error == std::errc::result_out_of_range) return std::nullopt;
  const bool ends_well = end == text.end() || (drop_fraction && *end == '.' &&
                                               std::all_of(end + 1, text.end(), IsDigit));
  if (!ends_well) return std::nullopt;
  if (magnitude > std::uint64_t{INT64_MAX} + (minus ? 1 : 0)) return std::nullopt;
  return static_cast<std::int64_t>(minus ? -magnitude : magnitude);
}

std::optional<double> TextToDouble(std::string_view text) { return TextToFloating<double>(text); }

std::optional<double> TextToFloat(std::string_view text) { return TextToFloating<float>(text); }

std::optional<bool> TextToBoolean(std::string_view text) {
  const auto is_spelling = [word = TrimBlanks(text)](std::string_view spelling) {
    return EqualsIgnoreCase(word, spelling);
  };
  using Words = std::initializer_list<std::string_view>;
  if (std::ranges::any_of(Words{"true", "t", "yes", "y", "1"}, is_spelling)) return true;
  if (std::ranges::any_of(Words{"false", "f", "no", "n", "0"}, is_spelling)) return false;
  return std::nullopt;
}

}  // namespace fireline
