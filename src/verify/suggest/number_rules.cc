#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/display.h"
#include "core/floating.h"
#include "verify/suggest/candidate.h"
#include "verify/suggest/meaning.h"

namespace fireline {
namespace {

constexpr std::int64_t kFewestForBand = 100;
constexpr std::int64_t kFewestForTail = 1000;
/// How far a percentile may move beyond its neighbours: well short of the 1.61 of miles to km.
constexpr double kBandMargin = 1.2;
constexpr double kNarrowBand = 1.5;
constexpr double kWidestBand = 8;
constexpr double kTailMargin = 3;

std::string ShownNumber(double number) { return DisplayMetric(Value::Double(number)); }

std::string ShownRange(const Value& minimum, const Value& maximum) {
  if (minimum == maximum) return "always " + DisplayMetric(minimum);
  return fmt::format("from {} to {}", DisplayMetric(minimum), DisplayMetric(maximum));
}

Candidate RangeCandidate(const ColumnProfile& column, int low, std::optional<int> high,
                         std::string evidence) {
  const std::string name = ScalaString(column.name);
  const std::string description =
      high ? fmt::format("'{}' is between {} and {}", column.name, low, *high)
           : fmt::format("'{}' has no negative values", column.name);
  const Suggestion deequ{
      .description = description,
      .current_value = "Minimum: " + FormatDouble(column.minimum.value().ToDouble()),
      .constraint_name = fmt::format(
          "ComplianceConstraint(Compliance({0},{1} >= {2}{3},None,List({1}),None))", description,
          column.name, low, high ? fmt::format(" AND {} <= {}", column.name, *high) : ""),
      .suggesting_rule = high ? "CalendarRangeRule()" : "NonNegativeNumbersRule()",
      .rule_description = high ? "A part of a date or time should stay within the calendar"
                               : "A column that has no negative number should get none",
      .code = high ? fmt::format(".isContainedIn({}, {}.0, {}.0)", name, low, *high)
                   : fmt::format(".isNonNegative({})", name)};
  return {{.key = "between",
           .value = fmt::format("[{}, {}]", low, high ? fmt::to_string(*high) : "null"),
           .comment = std::move(evidence)},
          deequ};
}

Candidate PercentileCandidate(const ColumnProfile& column, int percent, std::optional<double> low,
                              double high, std::string_view purpose) {
  const double quantile = percent / 100.0;
  const double today = column.percentiles[percent - 1];
  const std::string which = percent == 50 ? "median" : fmt::format("{}th percentile", percent);
  YamlPairs arguments = {{"quantile", fmt::to_string(quantile)}};
  if (low) arguments.emplace_back("min", fmt::to_string(*low));
  arguments.emplace_back("max", fmt::to_string(high));
  const Suggestion deequ{
      .description = fmt::format("the {} of '{}' is {} {}", which, column.name,
                                 low ? fmt::format("between {} and", *low) : "at most", high),
      .current_value = fmt::format("ApproxQuantile-{}: {}", quantile, FormatDouble(today)),
      .constraint_name = fmt::format("ApproxQuantileConstraint(ApproxQuantile({},{},0.01,None))",
                                     column.name, quantile),
      .suggesting_rule = "RetainScaleRule()",
      .rule_description = "A quantity should keep its unit",
      .code = fmt::format(".hasApproxQuantile({}, {}, q => {}q <= {})", ScalaString(column.name),
                          quantile, low ? fmt::format("q >= {} && ", FormatDouble(*low)) : "",
                          FormatDouble(high))};
  return {{.key = "approx_quantile",
           .value = YamlMap(arguments),
           .comment = fmt::format("the {} is {}; {}", which, ShownNumber(today), purpose)},
          deequ};
}

/// Holds one percentile between its neighbours, which allows for lumps and gaps in the values. It
/// is the median, unless that is too near zero to show a change of scale.
void AddBandCandidate(const ColumnProfile& column, std::vector<Candidate>& to) {
  const int slack = 3 + static_cast<int>(std::ceil(150 / std::sqrt(column.present)));
  int best = 0;
  double narrowest = kWidestBand;
  for (const int percent : {50, 75, 25, 90, 10}) {
    if (percent - slack < 1 || percent + slack > 99) continue;
    const double below = column.percentiles[percent - slack - 1];
    const double above = column.percentiles[percent + slack - 1];
    const double ratio = below > 0 ? above / below : below / above;
    if ((below > 0 || above < 0) && ratio < narrowest) {
      best = percent;
      narrowest = ratio;
    }
    if (narrowest < kNarrowBand) break;
  }
  if (best == 0) return;
  // An integer stands for all that rounds to it, which matters when it is small.
  const double rounding = column.type.IsIntegral() ? 0.5 : 0;
  const double below = column.percentiles[best - slack - 1] - rounding;
  const double above = column.percentiles[best + slack - 1] + rounding;
  const double outward = below > 0 ? kBandMargin : 1 / kBandMargin;
  const double low = RoundedDown(below / outward);
  const double high = RoundedUp(above * outward);
  if (std::isfinite(low) && std::isfinite(high))
    to.push_back(PercentileCandidate(column, best, low, high, "a change of unit would move it"));
}

}  // namespace

void AddNumberCandidates(const ColumnProfile& column, std::vector<Candidate>& to) {
  if (column.type.IsTemporal() || !column.minimum || !column.maximum) return;
  const std::string range = ShownRange(*column.minimum, *column.maximum);
  if (const auto calendar = CalendarRange(column)) {
    to.push_back(RangeCandidate(column, calendar->first, calendar->second,
                                range + "; the bounds are the calendar's"));
  } else if (column.minimum->ToDouble() >= 0) {
    to.push_back(RangeCandidate(column, 0, std::nullopt, range));
  }
  const bool is_quantity = column.type.IsNumeric() && *column.minimum != *column.maximum &&
                           !IsNamedAsIdentifier(column) && !MovesWithTime(column);
  if (!is_quantity || column.percentiles.empty()) return;
  if (column.present >= kFewestForBand) AddBandCandidate(column, to);
  const double ceiling = RoundedUp(column.percentiles.back() * kTailMargin);
  if (column.present >= kFewestForTail && ceiling > 0 && std::isfinite(ceiling)) {
    to.push_back(
        PercentileCandidate(column, 99, std::nullopt, ceiling, "a few wild values would move it"));
  }
}

}  // namespace fireline
