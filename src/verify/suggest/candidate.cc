#include "verify/suggest/candidate.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/decimal.h"

namespace fireline {

double SafeShare(double share, std::int64_t rows) {
  const double failing = 1 - share;
  // Deequ's bound allows for sampling alone, but gaps come in bursts: a storm, a late feed.
  const double sampling = 1.96 * std::sqrt(share * failing / static_cast<double>(rows));
  const double drift = std::min(2 * failing, 0.1);
  return std::max(0.0, std::floor(((share - std::max(sampling, drift)) * 100) + 1e-9) / 100);
}

double RoundedDown(double number) {
  if (number == 0 || !std::isfinite(number)) return number;
  const auto exponent = static_cast<int>(std::floor(std::log10(std::abs(number)))) - 1;
  const double digits = std::floor(number / std::pow(10.0, exponent));
  // Through text, so that 0.3 is not 0.30000000000000004.
  const std::optional<Value> rounded = ParseNumber(fmt::format("{}e{}", digits, exponent));
  return rounded ? rounded->ToDouble() : number;
}

double RoundedUp(double number) { return 0 - RoundedDown(-number); }

std::string ScalaString(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (const std::size_t i = std::string_view("\"\\\n\r\t").find(c); i != std::string_view::npos) {
      literal += {'\\', "\"\\nrt"[i]};
    } else if (static_cast<unsigned char>(c) < ' ') {
      literal += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      literal += c;
    }
  }
  return literal + '"';
}

}  // namespace fireline
