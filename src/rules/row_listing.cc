#include <algorithm>
#include <utility>

#include "core/error.h"
#include "rules/row_plan.h"

namespace fireline {
namespace {

using ListedRows = std::vector<std::vector<Value>>;

/// The examples of a rule whose own measure gave the listing.
ListedRows FirstDistinct(const ListedRows& rows, std::size_t width, std::size_t most) {
  ListedRows distinct;
  for (const std::vector<Value>& row : rows) {
    if (distinct.size() == most) break;
    std::vector<Value> key(row.begin(), row.begin() + static_cast<std::ptrdiff_t>(width));
    if (!std::ranges::contains(distinct, key)) distinct.push_back(std::move(key));
  }
  return distinct;
}

}  // namespace

Status AddListing(const Listing& listing, const Rule& rule, const RuleContext& context,
                  RowPlan& plan) {
  const Schema& schema = context.bind.schema;
  std::vector<std::string> names = rule.columns;
  std::vector<ExprPtr> further;
  for (const std::string& key : listing.columns) {
    names.push_back(key);
    further.push_back(ShownView(FIRELINE_TRY(BindColumnKey(key, context.bind)), schema));
  }
  for (std::size_t i = 0; listing.whole_rows && i < schema.columns.size(); ++i) {
    names.push_back(schema.columns[i].name);
    further.push_back(ShownView(NaturalView(schema, i), schema));
  }

  enum class From { kNowhere, kNulls, kOwnSample, kFailures };
  std::vector<Measure>& measures = plan.recipe.measures;
  Measure& failures = measures[*plan.recipe.failures];
  From from = From::kFailures;
  if (listing.rows == 0 || context.examples == 0) {
    from = From::kNowhere;
  } else if (failures.kind != Measure::Kind::kCount) {
    failures.examples = std::max(listing.rows, context.examples);
    failures.keeps_repeats = true;
    failures.shown = std::move(further);
  } else if (plan.cells.empty() && further.empty()) {
    from = From::kNulls;
  } else {
    from = From::kOwnSample;
    std::vector<ExprPtr> cells = plan.cells;
    if (cells.empty())
      cells = {ShownView(FIRELINE_TRY(BindColumnKey(rule.columns[0], context.bind)), schema)};
    cells.append_range(further);
    measures.push_back({.kind = Measure::Kind::kSample,
                        .args = std::move(cells),
                        .filter = failures.filter,
                        .examples = listing.rows,
                        .keeps_repeats = true});
  }
  measures.push_back(CountWhere());

  plan.recipe.compute = [count = std::move(plan.recipe.compute), last = measures.size() - 1, from,
                         names, most = listing.rows, width = rule.columns.size(),
                         examples = context.examples](const States& states) {
    RowTally tally = count(states);
    Observation& seen = tally.observation;
    seen.rows = states.Count(last);
    seen.listed_names = names;
    if (most == 0 && examples > 0) seen.listed.emplace();
    if (from == From::kOwnSample) seen.listed = states.Get<SampleState>(last - 1).rows;
    if (from == From::kNulls)
      seen.listed.emplace(std::min<std::size_t>(tally.failing, most), std::vector<Value>(1));
    if (from == From::kFailures) {
      seen.listed = std::move(tally.examples);
      tally.examples = FirstDistinct(*seen.listed, width, examples);
      seen.listed->resize(std::min(seen.listed->size(), most));
    }
    return tally;
  };
  return {};
}

}  // namespace fireline
