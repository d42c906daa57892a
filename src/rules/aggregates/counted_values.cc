#include "rules/aggregates/counted_values.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/logic.h"
#include "rules/row_predicates.h"

namespace fireline::aggregates {
namespace {

void TakeMostFrequent(const ValueCountsState& state, CountedValues& values) {
  std::vector<std::size_t> bins(state.bins());
  std::iota(bins.begin(), bins.end(), 0);
  values.is_whole = bins.size() + state.unlisted.bins <= kMostDistinctValues;
  if (bins.size() > kMostDistinctValues) {
    std::ranges::nth_element(bins, bins.begin() + kMostDistinctValues,
                             [&](auto left, auto right) { return state.RanksBefore(left, right); });
    bins.resize(kMostDistinctValues);
  }
  for (const std::size_t bin : bins)
    values.counts[state.Tuple(bin)[0]] += static_cast<std::int64_t>(state.Count(bin));
}

}  // namespace

Planned CountValues(const Rule& rule, std::span<const Constant> members, bool as_times,
                    const RuleContext& context,
                    std::function<Judgement(const CountedValues&)> judge) {
  const std::string& key = rule.columns[0];
  ExprPtr column = FIRELINE_TRY(BindOperand(key, Accepts::kFlat, rule.key, context.bind));
  if (as_times) column = FIRELINE_TRY(Bind(Cast(column, TypeId::kTimestamp), context.bind));
  CountedValues blank{.shows_cells = context.examples > 0};
  for (const Constant& member : members)
    blank.members.push_back(FIRELINE_TRY(LiteralFor(member, column->type, key))->literal);
  const Measure measure{.kind = Measure::Kind::kValueCounts,
                        .args = {column},
                        .filter = IsNotNull(column),
                        .top_bins = kMostDistinctValues};
  return Recipe<Judgement>{{measure}, [blank, judge = std::move(judge)](const States& states) {
                             CountedValues values = blank;
                             TakeMostFrequent(states.Get<ValueCountsState>(0), values);
                             return judge(values);
                           }};
}

Judgement TooManyValues() {
  return {{.status = Verdict::kError,
           .message = fmt::format("the column has more than {} distinct values to compare",
                                  WithCommas(kMostDistinctValues))}};
}

}  // namespace fireline::aggregates
