#include "expr/builtin_patterns.h"

#include <array>

namespace fireline {
namespace {

constexpr std::string_view kEmailPattern =
    // Atoms with dots between them, or a quoted string.
    R"re((?:[-a-z0-9!#$%&'*+/=?^_`{|}~]+(?:\.[-a-z0-9!#$%&'*+/=?^_`{|}~]+)*)re"
    R"re(|"(?:[\p{ASCII}&&[^\x00\s"\\]]|\\[\p{ASCII}&&[^\x00\r\n]])*"))re"
    // Two or more labels with hyphens only inside,
    R"re(@(?:[a-z0-9]+(?:-+[a-z0-9]+)*(?:\.[a-z0-9]+(?:-+[a-z0-9]+)*)+)re"
    // or, in brackets, an IPv4 address or a tagged literal.
    R"re(|\[(?:(?:(?:25[0-5]|2[0-4]\d|[01]?\d?\d)(?:\.(?!\])|(?=\]))){4})re"
    R"re(|[-a-z0-9]*[a-z0-9]:[!-Z^-~]+)\]))re";

constexpr std::string_view kUrlPattern = R"re((?:https?|ftp)://[^\s/$.?#].\S*)re";

// Groups of 4-6-5 or 4-4-4-4 digits, with the same separator throughout.
constexpr std::string_view kCreditCardPattern =
    R"re(\b(?:3[47]\d\d([- ]?)\d{6}\1\d{5})re"
    R"re(|(?:4\d{3}|5[1-5]\d\d|65\d\d|6011)([- ]?)\d{4}\2\d{4}\2\d{4})\b)re";

// The two numbers that are spelt out were printed in advertisements, and then withdrawn.
constexpr std::string_view kSsnPattern =
    R"re((?!219[- ]?09[- ]?9999|078[- ]?05[- ]?1120))re"
    R"re((?!000|666|9)\d{3}([- ]?)(?!00)\d\d\1(?!0000)\d{4})re";

constexpr auto kPatternNames =
    std::to_array<std::string_view>({"email", "url", "credit_card", "ssn"});
constexpr std::array kPatterns = {kEmailPattern, kUrlPattern, kCreditCardPattern, kSsnPattern};

}  // namespace

std::optional<std::string_view> BuiltinPattern(std::string_view name) {
  for (std::size_t i = 0; i < kPatternNames.size(); ++i) {
    if (kPatternNames[i] == name) return kPatterns[i];
  }
  return std::nullopt;
}

std::span<const std::string_view> BuiltinPatternNames() { return kPatternNames; }

}  // namespace fireline
