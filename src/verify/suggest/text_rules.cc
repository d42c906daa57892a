#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/display.h"
#include "core/floating.h"
#include "core/text.h"
#include "expr/builtin_patterns.h"
#include "expr/quoting.h"
#include "verify/suggest/candidate.h"
#include "verify/suggest/meaning.h"

namespace fireline {
namespace {

/// With fewer values, a shape that they all have may be chance.
constexpr std::int64_t kFewestForShape = 20;
constexpr std::int64_t kFewestForExactLengths = 1000;
constexpr double kLeastMatchingShare = 0.9;

struct KnownPattern {
  std::string_view what;
  std::string_view pattern;  ///< A regular expression, or the name of a built-in one.
  /// The bounds on a column's longest value within which the pattern is worth a trial.
  std::int64_t shortest;
  std::int64_t longest;
  bool telling = false;  ///< Whether values that do not match are more likely faults than others.
};

/// From the most specific.
constexpr auto kKnownPatterns = std::to_array<KnownPattern>({
    {"UUIDs", "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", 36, 40, true},
    {"URLs", "url", 10, 8000, true},
    {"email addresses", "email", 6, 320, true},
    {"dates", R"(^\d{4}-\d\d-\d\d$)", 10, 10, true},
    {"social security numbers", "ssn", 11, 11},
    {"card numbers", "credit_card", 15, 19},
    {"capital letters", "^[A-Z]+$", 1, 12},
    {"capital letters and digits", "^[A-Z0-9]+$", 1, 32},
    {"hexadecimal digits", "^[0-9a-f]+$", 8, 128},
    {"capitals and digits, with hyphens", "^[A-Z0-9]+(-[A-Z0-9]+)+$", 3, 40},
});

Candidate PatternCandidate(const ColumnProfile& column, const KnownPattern& known, double share) {
  const std::optional<std::string_view> builtin = BuiltinPattern(known.pattern);
  const std::string regex(builtin.value_or(known.pattern));
  const double least = SafeShare(share, column.present);
  Candidate candidate{
      {.key = "matches",
       .value = builtin ? fmt::format("{{builtin: {}}}", known.pattern) : YamlText(regex),
       .comment = fmt::format("{} of the values are {}", DisplayPercent(share), known.what)},
      Suggestion{
          .description = fmt::format("'{}' holds {}", column.name, known.what),
          .current_value = "PatternMatch: " + FormatDouble(share),
          .constraint_name = fmt::format("PatternMatchConstraint({}, {})", column.name, regex),
          .suggesting_rule = "RetainPatternRule()",
          .rule_description = "Text of a known shape should keep it",
          // Deequ would count a null as no match.
          .code = fmt::format(".hasPattern({}, {}.r, _ >= {}).where({})", ScalaString(column.name),
                              ScalaString(regex), FormatDouble(least),
                              ScalaString(InBackticks(column.name) + " IS NOT NULL"))},
      "pattern"};
  if (share < 1) candidate.rule.options = {{"mostly", fmt::to_string(least)}};
  return candidate;
}

void AddPatternCandidates(const ColumnProfile& column, std::vector<Candidate>& to) {
  for (const KnownPattern& known : kKnownPatterns) {
    if (column.max_length < known.shortest || column.max_length > known.longest) continue;
    if (!known.telling && column.present < kFewestForShape) continue;
    Candidate& candidate = to.emplace_back(PatternCandidate(column, known, 1));
    if (!known.telling) continue;
    candidate.rule.options = {{"mostly", fmt::to_string(kLeastMatchingShare)}};
    candidate.settle = [&](double share) { return PatternCandidate(column, known, share); };
  }
}

/// Codes keep their lengths. Other text gets room, since tomorrow's longest may be longer.
Candidate LengthCandidate(const ColumnProfile& column, std::int64_t shortest,
                          std::int64_t longest) {
  const bool may_grow = IsNamedAsIdentifier(column) || MovesWithTime(column) ||
                        column.data_class != DataClass::kString;
  const bool is_code = shortest == longest ? !may_grow || longest >= 8
                                           : !may_grow && longest - shortest <= 2 &&
                                                 column.present >= kFewestForExactLengths;
  const std::int64_t low = is_code ? shortest : std::min<std::int64_t>(shortest, 1);
  const std::int64_t high =
      is_code ? longest : std::llround(RoundedUp(2.0 * static_cast<double>(longest)));
  const std::string seen = shortest == longest ? "always " + Counted(longest, "character")
                                               : fmt::format("from {} to {}", WithCommas(shortest),
                                                             Counted(longest, "character"));
  const Suggestion deequ{
      .description = fmt::format("The length of '{}' is between {} and {}", column.name, low, high),
      .current_value = fmt::format("MaxLength: {}.0", longest),
      .constraint_name = fmt::format("MaxLengthConstraint(MaxLength({},None,None))", column.name),
      .suggesting_rule = "HasMaxLength()",
      .rule_description = "Text should keep to about its present lengths",
      .code = fmt::format(".hasMinLength({0}, _ >= {1}).hasMaxLength({0}, _ <= {2})",
                          ScalaString(column.name), low, high)};
  return {{.key = "length", .value = fmt::format("[{}, {}]", low, high), .comment = seen}, deequ};
}

}  // namespace

void AddTextCandidates(const ColumnProfile& column, std::vector<Candidate>& to) {
  if (!column.min_length || !column.max_length) return;
  if (column.present >= kFewestForShape)
    to.push_back(LengthCandidate(column, *column.min_length, *column.max_length));
  if (column.data_class == DataClass::kString) AddPatternCandidates(column, to);
}

}  // namespace fireline
