#include "rules/condition.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "core/display.h"

namespace fireline {
namespace {

using Relation = Condition::Relation;

/// Rounding must not decide a verdict: 0.1 + 0.2 is 0.3 to anyone who writes a rule.
bool NearlyEqual(double value, double bound) {
  return std::isfinite(bound) && std::abs(value - bound) <= 1e-12 * std::abs(bound);
}

bool IsNanValue(const Value& value) {
  return value.type().IsFloating() && std::isnan(value.floating());
}

}  // namespace

bool Holds(const Value& value, Relation relation, const Value& bound) {
  if (relation == Relation::kNotEquals)
    return !IsNanValue(value) && !Holds(value, Relation::kEquals, bound);
  const bool floating = value.type().IsFloating();
  if (value == bound || (floating && NearlyEqual(value.floating(), bound.ToDouble()))) {
    return relation != Relation::kAbove && relation != Relation::kBelow;
  }
  if (relation == Relation::kEquals || IsNanValue(value) || IsNanValue(bound)) return false;
  return (value > bound) == (relation == Relation::kAtLeast || relation == Relation::kAbove);
}

std::string StateConditions(const std::vector<Condition>& conditions) {
  static constexpr std::array kWords = {"at least ", "at most ", "",
                                        "above ",    "below ",   "other than "};
  std::vector<std::string> parts;
  parts.reserve(conditions.size());
  for (const Condition& condition : conditions) {
    const std::optional<Value> number = condition.bound.For(TypeId::kBigint);
    const bool whole = number && number->type().IsIntegral();
    parts.push_back(kWords.at(std::to_underlying(condition.relation)) +
                    (whole ? DisplayMetric(*number) : condition.bound.text));
  }
  return fmt::format("{}", fmt::join(parts, " and "));
}

bool AllHold(double number, const std::vector<Condition>& conditions) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    const std::optional<Value> bound = condition.bound.For(TypeId::kDouble);
    return bound && Holds(Value::Double(number), condition.relation, *bound);
  });
}

}  // namespace fireline
