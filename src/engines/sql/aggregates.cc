#include "engines/sql/aggregates.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "engines/sql/print/names.h"

namespace fireline {
namespace {

using Cells = std::span<const Value>;
using Decoded = Result<std::optional<State>>;

/// The points at which a server's sketch is read, to stand for the whole distribution.
constexpr std::int64_t kGridPoints = 1000;

/// With rows to measure, a server gives null only for what is not a number.
double NumberIn(const Value& cell) { return cell.is_null() ? NAN : cell.ToDouble(); }

std::string Guarded(const std::string& condition, const std::string& value) {
  return condition.empty() ? value : fmt::format("CASE WHEN {} THEN {} END", condition, value);
}

/// For the aggregates whose first cell counts the rows, and which have no state without any.
template <class Decode>
Aggregates OfCountedRows(std::vector<std::string> selects, Decode decode) {
  return {std::move(selects), [decode](Cells cells) -> Decoded {
            if (cells[0].integer() == 0) return std::nullopt;
            return decode(cells[0].integer(), cells.subspan(1));
          }};
}

Aggregates CountOf(const std::string& counted) {
  return OfCountedRows({fmt::format("count({})", counted)},
                       [](std::int64_t rows, Cells) { return CountState{rows}; });
}

/// Trino's maximum passes over NaN.
std::string MaximumSql(const std::string& x, bool may_skip_nan) {
  if (!may_skip_nan) return fmt::format("max({})", x);
  return fmt::format("IF(bool_or(is_nan({0})), min(IF(is_nan({0}), {0})), max({0}))", x);
}

Aggregates Extreme(const Measure& measure, const std::string& x, bool is_spark) {
  const bool is_max = measure.kind == Measure::Kind::kMaximum;
  const bool may_skip_nan = !is_spark && measure.args[0]->type.IsFloating();
  return {{is_max ? MaximumSql(x, may_skip_nan) : fmt::format("min({})", x)},
          [is_max](Cells cells) -> Decoded {
            return is_max ? ExtremesState{.max = cells[0]} : ExtremesState{.min = cells[0]};
          }};
}

Aggregates Sum(const Type& type, const std::string& x) {
  std::string widened = x;
  // A server's sum of bigints wraps or raises at 64 bits.
  if (type.id() == TypeId::kBigint) widened = fmt::format("CAST({} AS DECIMAL(19, 0))", x);
  if (type.id() == TypeId::kFloat) widened = fmt::format("CAST({} AS DOUBLE)", x);
  return OfCountedRows({fmt::format("count({})", x), fmt::format("sum({})", widened)},
                       [](std::int64_t count, Cells cells) -> Decoded {
                         const Value& sum = cells[0];
                         if (sum.is_null())
                           return EvaluationError("the sum has more than 38 digits");
                         if (sum.type().IsFloating())
                           return SumState{.count = count, .floating = sum.floating()};
                         return SumState{count,
                                         sum.type().IsIntegral() ? sum.integer() : sum.unscaled()};
                       });
}

Aggregates Moments(const std::string& x, bool higher) {
  std::vector<std::string> selects;
  for (const char* function : {"count", "avg", "var_pop", "skewness", "kurtosis"}) {
    if (higher || selects.size() < 3) selects.push_back(fmt::format("{}({})", function, x));
  }
  return OfCountedRows(std::move(selects), [higher](std::int64_t count, Cells cells) {
    const double variance = NumberIn(cells[1]);
    MomentsState state{count, {NumberIn(cells[0])}, variance * static_cast<double>(count)};
    if (higher && variance != 0) {
      state.m3 = NumberIn(cells[2]) * state.m2 * std::sqrt(variance);
      state.m4 = (NumberIn(cells[3]) + 3) * state.m2 * variance;
    }
    return state;
  });
}

Aggregates Comoments(const std::string& x, const std::string& y) {
  const std::string paired_x = Guarded(y + " IS NOT NULL", x);
  const std::string paired_y = Guarded(x + " IS NOT NULL", y);
  return OfCountedRows(
      {fmt::format("count({})", paired_x), fmt::format("avg({})", paired_x),
       fmt::format("avg({})", paired_y), fmt::format("var_pop({})", paired_x),
       fmt::format("var_pop({})", paired_y), fmt::format("covar_pop({}, {})", x, y)},
      [](std::int64_t count, Cells cells) {
        const auto total = [&](std::size_t i) {
          return NumberIn(cells[i]) * static_cast<double>(count);
        };
        const bool has_constant = total(2) == 0 || total(3) == 0;
        return ComomentsState{count,    {NumberIn(cells[0])},       {NumberIn(cells[1])}, total(2),
                              total(3), has_constant ? 0 : total(4)};
      });
}

/// An array of the values whose ranks are near ceil(q * n).
std::string ApproximateQuantiles(const std::string& x, std::span<const double> quantiles,
                                 double error, bool is_spark) {
  std::vector<std::string> points;
  // Trino takes the rank floor(q * n) + 1, which is the same just below q.
  for (const double q : quantiles)
    points.push_back(DoubleSql(is_spark ? q : std::max(0.0, q - 1e-12)));
  if (is_spark)
    return fmt::format("percentile_approx({}, array({}), {})", x, CommaList(points),
                       std::llround(1 / error));
  // It takes 254 items in one array.
  std::vector<std::string> arrays;
  for (std::span<const std::string> rest = points; !rest.empty();) {
    const std::size_t size = std::min<std::size_t>(rest.size(), 250);
    arrays.push_back(fmt::format("ARRAY[{}]", CommaList(rest.first(size))));
    rest = rest.subspan(size);
  }
  // Its approx_percentile would be simpler, but promises no rank.
  return fmt::format("values_at_quantiles(qdigest_agg({}, 1, {}), {})", x, DoubleSql(error),
                     fmt::join(arrays, " || "));
}

Aggregates WholeSketch(const SketchShape& shape, const std::string& x, bool is_spark) {
  std::vector<double> grid;
  for (std::int64_t i = 0; i < kGridPoints; ++i)
    grid.push_back((static_cast<double>(i) + 0.5) / kGridPoints);
  return OfCountedRows(
      {fmt::format("count({})", x), fmt::format("min({})", x),
       ApproximateQuantiles(x, grid, 0.1 / kGridPoints, is_spark), MaximumSql(x, !is_spark)},
      [shape](std::int64_t count, Cells cells) {
        std::vector<double> values = {cells[0].floating()};
        for (const Value& value : cells[1].items()) values.push_back(value.floating());
        values.push_back(cells[2].floating());
        return QuantileSketchState::FromGrid(shape, values, count);
      });
}

Aggregates Quantiles(const Measure& measure, const std::string& x, bool is_spark) {
  if (measure.quantiles.empty()) return WholeSketch(measure.sketch, x, is_spark);
  std::string select;
  if (measure.kind == Measure::Kind::kQuantileSketch) {
    select = ApproximateQuantiles(x, measure.quantiles,
                                  std::max(measure.sketch.RankError() / 2, 1e-9), is_spark);
  } else {
    std::vector<std::string> points;
    for (const double q : measure.quantiles) points.push_back(DoubleSql(q));
    select = fmt::format("percentile({}, array({}))", x, CommaList(points));
  }
  return {{select}, [quantiles = measure.quantiles](Cells cells) -> Decoded {
            if (cells[0].is_null()) return std::nullopt;
            return QuantileAnswers(quantiles, cells[0].items());
          }};
}

}  // namespace

bool CanShareQuery(const Measure& measure, Dialect dialect) {
  using enum Measure::Kind;
  switch (measure.kind) {
    case kKeyCounts:
    case kValueCounts:
    case kWeightedCounts:
    case kLookup:
    case kQuery:
    case kNeighbours:
      return false;
    case kExactQuantiles:
      return dialect == Dialect::kSpark && measure.interpolates;
    case kMoments:
      // Trino's kurtosis is the sample's, by a formula that overflows at two million rows.
      return dialect == Dialect::kSpark || !measure.higher_moments;
    default:
      return true;
  }
}

Result<Aggregates> AggregatesFor(const Measure& measure, const Relation& relation) {
  using enum Measure::Kind;
  const bool is_spark = relation.IsSpark();
  const std::string filter = measure.filter ? FIRELINE_TRY(relation.Sql(measure.filter)) : "";
  if (measure.kind == kCount || measure.kind == kSample) {
    if (!measure.filter) return CountOf("*");
    if (measure.filter->IsCall("isnotnull")) {
      const ExprPtr& tested = measure.filter->args[0];
      const std::string counted = FIRELINE_TRY(relation.Sql(tested));
      if (tested->kind != Expr::Kind::kColumn) return CountOf(counted);
      return CountOf(std::string(sql_print::ZonelessColumnIn(counted).value_or(counted)));
    }
    return CountOf(Guarded(filter, "1"));
  }
  if (measure.args[0]->type.id() == TypeId::kNull)
    return Aggregates{{}, [](Cells) -> Decoded { return std::nullopt; }};
  const std::string x = Guarded(filter, FIRELINE_TRY(relation.Sql(measure.args[0])));
  switch (measure.kind) {
    case kMinimum:
    case kMaximum:
      return Extreme(measure, x, is_spark);
    case kSum:
      return Sum(measure.args[0]->type, x);
    case kMoments:
      return Moments(x, measure.higher_moments);
    case kComoments:
      return Comoments(x, Guarded(filter, FIRELINE_TRY(relation.Sql(measure.args[1]))));
    case kDistinctSketch:
      return Aggregates{
          {fmt::format("{}({})", is_spark ? "approx_count_distinct" : "approx_distinct", x)},
          [](Cells cells) -> Decoded { return AnswerState{cells[0]}; }};
    default:
      return Quantiles(measure, x, is_spark);
  }
}

std::string DoubleSql(double number) {
  const std::string digits = fmt::format("{}", number);
  return digits.contains('e') ? digits : digits + "e0";
}

State QuantileAnswers(std::span<const double> quantiles, std::span<const Value> values) {
  std::vector<Value> pairs;
  for (std::size_t i = 0; i < values.size(); ++i)
    pairs.insert(pairs.end(), {Value::Double(quantiles[i]), values[i]});
  return AnswerState{Value::Nested(std::move(pairs), Type::Map(TypeId::kDouble, TypeId::kDouble))};
}

}  // namespace fireline
