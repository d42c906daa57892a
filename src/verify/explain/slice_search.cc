#include "verify/explain/slice_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "expr/logic.h"
#include "metrics/operands.h"
#include "verify/explain/range_search.h"
#include "verify/sketches.h"

namespace fireline {
namespace {

/// A value needs this share of the failures to be tried, alone or in a set.
constexpr double kLeastValueShare = 0.04;
/// Past this, counting the failures' values would take much memory.
constexpr std::int64_t kMostFailingValues = 100'000;
/// A column with this many values for each failure tells even copies apart.
constexpr double kIdLikeShare = 0.75;
constexpr std::size_t kLongestValue = 300;
/// A column that names the same rows as a file does says more about them.
constexpr double kFileCost = 0.5;

std::vector<double> FinitePercentiles(const States& states) {
  std::vector<double> percentiles = PercentilesIn(states);
  std::erase_if(percentiles, [](double value) { return !std::isfinite(value); });
  return percentiles;
}

}  // namespace

SliceSearch::SliceSearch(const RowFault& fault, const JudgedRows& judged,
                         std::span<const Dimension> dimensions)
    : fault_(fault), judged_(judged), checked_(And(judged.where, fault.checked)) {
  for (const Dimension& dimension : dimensions) {
    if (!dimension.column || !fault.columns.contains(*dimension.column))
      leads_.push_back({&dimension});
  }
}

TermRanking SliceSearch::ranking() const {
  if (fault_.repeated_key.empty()) return {whole_, 1};
  // Copies of a row agree in every column but their ids, and so are one failure. Rows that only
  // share a key, such as a default one, show in other columns that they are many.
  double independent = repeated_keys_;
  for (const Lead& lead : leads_) {
    const auto values = static_cast<double>(lead.failing_values);
    if (values < kIdLikeShare * whole_.failing) independent = std::max(independent, values);
  }
  return {whole_, std::min(0.5, independent / whole_.failing)};
}

void SliceSearch::AskTallies(Round& round, const std::vector<ExprPtr>& predicates,
                             const std::function<void(std::span<const Tally>)>& read) const {
  std::vector<Measure> counts;
  for (const ExprPtr& predicate : predicates) {
    counts.push_back(CountWhere(And(checked_, predicate)));
    counts.push_back(CountWhere(And(fault_.fails, predicate)));
  }
  round.Ask(counts, [read, size = predicates.size()](const States& states) {
    std::vector<Tally> tallies;
    for (std::size_t i = 0; i < size; ++i) {
      tallies.push_back({static_cast<double>(states.Count(2 * i)),
                         static_cast<double>(states.Count((2 * i) + 1))});
    }
    read(tallies);
  });
}

void SliceSearch::Survey(Round& round) {
  AskTallies(round, {nullptr}, [this](std::span<const Tally> all) { whole_ = all[0]; });
  const bool may_have_many = fault_.result->failing_rows.value_or(INT64_MAX) > kMostFailingValues;
  const bool is_repeat = !fault_.repeated_key.empty();
  if (is_repeat) {
    round.Ask({{Measure::Kind::kKeyCounts, fault_.repeated_key, fault_.fails}},
              [this](const States& states) {
                repeated_keys_ =
                    static_cast<double>(states.Get<KeyCountsState>(0).spectrum.DistinctKeys());
              });
  }
  for (Lead& lead : leads_) {
    const Dimension& dimension = *lead.dimension;
    AskTallies(round, {IsPresent(dimension.value, judged_.rows->schema())},
               [&lead](std::span<const Tally> present) { lead.present = present[0]; });
    if (may_have_many || is_repeat) {
      round.Ask({{Measure::Kind::kDistinctSketch, {dimension.value}, fault_.fails}},
                [&lead](const States& states) { lead.failing_values = DistinctIn(states); });
    }
    if (!dimension.position) continue;
    // These only place a range roughly, so rules with the same filter can share them.
    round.Ask({PercentilesOf(dimension.position, And(judged_.where, fault_.where)),
               PercentilesOf(dimension.position, fault_.fails)},
              [&lead](const States& states) {
                lead.percentiles = FinitePercentiles(states);
                lead.failing_percentiles = FinitePercentiles(states.From(1));
              });
  }
}

void SliceSearch::FindCandidates(Round& round) {
  if (!HasContrast()) return;
  for (Lead& lead : leads_) {
    if (!lead.present) continue;
    AddNullTerms(lead);
    if (lead.failing_values <= kMostFailingValues) AskFrequentValues(lead, round);
    const std::optional<RangeSearch> range =
        RangeSearch::Start(*lead.dimension, lead.percentiles, lead.failing_percentiles,
                           *lead.present, whole_, judged_.context());
    if (!range) continue;
    AskTallies(round, range->Questions(), [this, range, &lead](std::span<const Tally> answers) {
      if (std::optional<Term> term = range->Best(answers)) Add(*std::move(term), *lead.dimension);
    });
  }
}

void SliceSearch::AddNullTerms(const Lead& lead) {
  const Dimension& dimension = *lead.dimension;
  const ExprPtr is_present = IsPresent(dimension.value, judged_.rows->schema());
  const Tally absent = whole_ - *lead.present;
  Add({{}, dimension.sql + " IS NULL", Predicate("not", {is_present}), absent, 1}, dimension);
  Add({{}, dimension.sql + " IS NOT NULL", is_present, *lead.present, 1}, dimension);
}

void SliceSearch::AskFrequentValues(Lead& lead, Round& round) const {
  const std::int64_t least =
      std::max<std::int64_t>(2, std::llround(kLeastValueShare * whole_.failing));
  const Measure counts{.kind = Measure::Kind::kValueCounts,
                       .args = {lead.dimension->value},
                       .filter = fault_.fails,
                       .least_rows = least};
  round.Ask({counts}, [&lead, least](const States& states) {
    const auto& bins = states.Get<ValueCountsState>(0);
    for (std::size_t bin = 0; bin < bins.bins(); ++bin) {
      const Value& value = bins.Tuple(bin).front();
      if (bins.Count(bin) >= least && !value.is_null() && value.ToString().size() <= kLongestValue)
        lead.frequent.emplace_back(value, static_cast<double>(bins.Count(bin)));
    }
    std::ranges::sort(lead.frequent);
  });
}

void SliceSearch::CountValues(Round& round) {
  for (const Lead& lead : leads_) {
    std::vector<ExprPtr> tests;
    std::vector<Measure> counts;
    for (const auto& [value, failing] : lead.frequent) {
      tests.push_back(Predicate("=", {lead.dimension->value, Literal(value)}));
      counts.push_back(CountWhere(And(checked_, tests.back())));
    }
    round.Ask(counts,
              [this, &lead, tests](const States& rows) { AddValueTerms(lead, tests, rows); });
  }
}

void SliceSearch::AddValueTerms(const Lead& lead, std::span<const ExprPtr> tests,
                                const States& rows) {
  const Dimension& dimension = *lead.dimension;
  Term set;
  std::vector<std::string> members;
  std::vector<ExprPtr> member_tests;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const std::string literal = PlainLiteral(lead.frequent[i].first);
    const Tally tally{static_cast<double>(rows.Count(i)), lead.frequent[i].second};
    const double cost = Narrowness(tally, whole_);
    Add({{}, dimension.sql + " = " + literal, tests[i], tally, cost}, dimension);
    if (EvidenceFor(tally, whole_) <= cost + 1) continue;
    members.push_back(literal);
    member_tests.push_back(tests[i]);
    set.tally = set.tally + tally;
    set.cost += cost + 1;
  }
  if (members.size() < 2) return;
  set.text = fmt::format("{} IN ({})", dimension.sql, fmt::join(members, ", "));
  set.predicate = AnyOf(member_tests);
  Add(std::move(set), dimension);
}

void SliceSearch::Add(Term term, const Dimension& dimension) {
  term.columns = {dimension.name};
  term.cost += std::log(leads_.size()) + (dimension.column ? 0 : kFileCost);
  terms_.push_back(std::move(term));
}

void SliceSearch::CountPairs(Round& round) {
  for (const auto& [pair, score_to_beat] : ranking().Pairs(terms_)) {
    AskTallies(round, {pair.predicate}, [this, pair, score_to_beat](std::span<const Tally> tally) {
      Term counted = pair;
      counted.tally = tally[0];
      if (ranking().Score(counted) > score_to_beat) terms_.push_back(std::move(counted));
    });
  }
}

std::optional<std::vector<Slice>> SliceSearch::Slices() const {
  if (whole_.failing == 0) return std::nullopt;
  return ranking().Best(terms_);
}

}  // namespace fireline
