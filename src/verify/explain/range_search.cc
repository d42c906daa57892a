#include "verify/explain/range_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "expr/logic.h"
#include "expr/parser.h"

namespace fireline {
namespace {

/// The best of all ranges shows about this much by chance, so less is not worth counting.
constexpr double kLeastPromise = 5;
/// Among many failures, the percentiles' own error would pass for evidence of a smaller lift.
constexpr double kLeastPromisingLift = 1.1;
/// A time is the likelier cause of the two, where an id grows with it.
constexpr double kTimeEdgeCost = 1.5;
constexpr double kNumberEdgeCost = 2.5;
constexpr double kFinerEdgeCost = 0.5;
constexpr std::size_t kUnitsTried = 4;
constexpr double kSecondsPerDay = 86'400;
/// Stands for a calendar month.
constexpr double kSecondsPerMonth = 28 * kSecondsPerDay;

/// The share of values below `x`, or up to it, by a line between the percentiles.
double ShareBelow(std::span<const double> percentiles, double x, bool inclusive) {
  const auto next = inclusive ? std::ranges::upper_bound(percentiles, x)
                              : std::ranges::lower_bound(percentiles, x);
  if (next == percentiles.begin()) return 0;
  if (next == percentiles.end()) return 1;
  const double step = (x - next[-1]) / (*next - next[-1]);
  return (static_cast<double>(next - percentiles.begin()) - 1 + (std::isfinite(step) ? step : 0)) /
         static_cast<double>(percentiles.size() - 1);
}

/// What to round to, from the coarsest that suits the scale.
std::vector<double> UnitsFor(const Type& type, double scale) {
  std::vector<double> units = {kSecondsPerMonth, kSecondsPerDay, 3600, 600, 60, 1};
  if (type.IsTemporal()) {
    if (type.id() == TypeId::kDate) units.resize(2);
    while (units.size() > 1 && units.front() > 1.5 * scale) units.erase(units.begin());
  } else {
    const double power = std::pow(10, std::floor(std::log10(1.2 * scale)));
    units = {power, power / 2, power / 10, power / 100};
    if (type.IsIntegral()) {
      for (double& unit : units) unit = std::max(1.0, std::floor(unit));
    }
  }
  units.resize(std::min(units.size(), kUnitsTried));
  return units;
}

/// The multiple of the unit at or below `x`, or the one after that.
double RoundEdge(double x, double unit, bool up, const Type& type) {
  if (!type.IsTemporal() || unit != kSecondsPerMonth)
    return (std::floor(x / unit) + (up ? 1 : 0)) * unit;
  const CivilDate day = ToCivil(std::llround(std::floor(x / kSecondsPerDay)));
  const std::int64_t first = ToDays({day.year, day.month, 1}).value_or(0);
  return static_cast<double>(first + (up ? DaysInMonth(day.year, day.month) : 0)) * kSecondsPerDay;
}

std::string EdgeLiteral(double x, const Type& type) {
  if (!type.IsTemporal())
    return type.IsIntegral() ? fmt::format("{:.0f}", x + 0.0) : fmt::format("{:.15g}", x + 0.0);
  const std::int64_t micros = std::llround(x) * kMicrosPerSecond;
  if (micros % kMicrosPerDay != 0) return PlainLiteral(Value::Integer(micros, TypeId::kTimestamp));
  return PlainLiteral(Value::Integer(micros / kMicrosPerDay, TypeId::kDate));
}

}  // namespace

std::optional<RangeSearch> RangeSearch::Start(const Dimension& dimension,
                                              std::span<const double> all,
                                              std::span<const double> failing, const Tally& present,
                                              const Tally& whole, const BindContext& context) {
  double best = kLeastPromise;
  std::pair<std::size_t, std::size_t> ends;
  for (std::size_t low = 0; low < failing.size(); ++low) {
    if (low > 0 && failing[low - 1] == failing[low]) continue;
    for (std::size_t high = low + 1; high < failing.size(); ++high) {
      if (high + 1 < failing.size() && failing[high + 1] == failing[high]) continue;
      Tally tally{.failing = present.failing * static_cast<double>(high - low + 1) /
                             static_cast<double>(failing.size())};
      tally.rows = std::max(tally.failing, present.rows * (ShareBelow(all, failing[high], true) -
                                                           ShareBelow(all, failing[low], false)));
      if (RateOf(tally) < kLeastPromisingLift * RateOf(whole)) continue;
      const double promise = EvidenceFor(tally, whole);
      if (promise <= best || tally.failing < kLeastSliceShare * whole.failing) continue;
      best = promise;
      ends = {low, high};
    }
  }
  const auto [low, high] = ends;
  if (failing.empty() || failing[low] == failing[high]) return std::nullopt;

  // Values may be far denser at one end than at the other.
  const std::size_t step = std::max<std::size_t>(1, (high - low) / 5);
  const auto scale = [width = failing[high] - failing[low]](double nearby) {
    return nearby > 0 ? std::min(width, 10 * nearby) : width;
  };
  RangeSearch search(dimension, present, whole);
  search.AddEdges(true, failing[low], scale(failing[low + step] - failing[low]), context);
  search.AddEdges(false, failing[high], scale(failing[high] - failing[high - step]), context);
  return search;
}

void RangeSearch::AddEdges(bool is_low, double position, double scale, const BindContext& context) {
  const Type& type = dimension_->value->type;
  constexpr double kFurthestTime = 2.5e11;  // Near the year 9999.
  if (!std::isfinite(scale) || (type.IsTemporal() && std::abs(position) > kFurthestTime)) return;
  double cost = type.IsTemporal() ? kTimeEdgeCost : kNumberEdgeCost;
  for (const double unit : UnitsFor(type, scale)) {
    for (const bool up : {!is_low, is_low}) {
      const std::string literal = EdgeLiteral(RoundEdge(position, unit, up, type), type);
      const auto is_same = [&](const Edge& edge) {
        return edge.is_low == is_low && edge.literal == literal;
      };
      if (std::ranges::any_of(edges_, is_same)) continue;
      // Parsed from its text, so that what is counted is what is printed.
      const Result<ExprPtr> below = ParseExpression(literal).and_then([&](const ExprPtr& bound) {
        return BindPredicate(Call("<", {dimension_->value, bound}), context);
      });
      if (below) edges_.push_back({is_low, literal, *below, cost});
    }
    cost += kFinerEdgeCost;
  }
}

std::vector<ExprPtr> RangeSearch::Questions() const {
  std::vector<ExprPtr> questions;
  for (const Edge& edge : edges_) questions.push_back(edge.below);
  return questions;
}

Term RangeSearch::Between(const Edge* low, const Edge* high, const Tally& tally) const {
  Term term{.columns = {dimension_->name}, .tally = tally};
  std::vector<std::string> parts;
  for (const Edge* edge : {low, high}) {
    if (edge == nullptr) continue;
    parts.push_back(
        fmt::format("{} {} {}", dimension_->sql, edge->is_low ? ">=" : "<", edge->literal));
    term.predicate =
        And(term.predicate, edge->is_low ? Predicate("not", {edge->below}) : edge->below);
    term.cost += edge->cost;
  }
  if (parts.size() == 2) term.cost += Narrowness(tally, whole_);
  term.text = fmt::to_string(fmt::join(parts, " AND "));
  return term;
}

std::optional<Term> RangeSearch::Best(std::span<const Tally> answers) const {
  // An open end is a null pointer.
  std::vector<std::pair<const Edge*, Tally>> lows = {{nullptr, {}}};
  std::vector<std::pair<const Edge*, Tally>> highs = {{nullptr, present_}};
  for (std::size_t i = 0; i < edges_.size(); ++i)
    (edges_[i].is_low ? lows : highs).emplace_back(&edges_[i], answers[i]);
  const TermRanking ranking(whole_, 1);
  std::optional<Term> best;
  for (const auto& [low, below_low] : lows) {
    for (const auto& [high, below_high] : highs) {
      const Term term = Between(low, high, below_high - below_low);
      if (!term.predicate || term.tally.failing < kLeastSliceShare * whole_.failing) continue;
      if (!best || ranking.Score(term) > ranking.Score(*best)) best = term;
    }
  }
  return best;
}

}  // namespace fireline
