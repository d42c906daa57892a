#include "verify/explain/term.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "expr/logic.h"

namespace fireline {
namespace {

/// Chance alone passes this in under one table in a hundred.
constexpr double kLeastScore = 4.6;
/// In a large table a slight difference is certain too, and still explains nothing.
constexpr double kLeastRateRatio = 2;
constexpr double kLeastLift = 1.2;
constexpr double kFewestFailures = 3;
constexpr std::size_t kMostPairedTerms = 10;
/// What a second condition must add, besides paying for itself.
constexpr double kPairMargin = 2;
constexpr std::size_t kMostSlices = 3;

double LogLikelihood(const Tally& tally) {
  const auto part = [&](double rows) { return rows > 0 ? rows * std::log(rows / tally.rows) : 0; };
  return part(tally.failing) + part(tally.rows - tally.failing);
}

}  // namespace

double RateOf(const Tally& tally) { return tally.rows > 0 ? tally.failing / tally.rows : 0; }

double EvidenceFor(const Tally& part, const Tally& whole) {
  if (RateOf(part) <= RateOf(whole)) return 0;
  return LogLikelihood(part) + LogLikelihood(whole - part) - LogLikelihood(whole);
}

double Narrowness(const Tally& part, const Tally& whole) {
  return std::log(whole.rows / std::max(part.rows, 1.0));
}

double TermRanking::Score(const Term& term) const {
  return (weight_ * EvidenceFor(term.tally, whole_)) - term.cost;
}

void TermRanking::SortByScore(std::vector<Term>& terms) const {
  std::erase_if(terms, [&](const Term& term) {
    return term.tally.failing < std::max(kFewestFailures, kLeastSliceShare * whole_.failing) ||
           RateOf(term.tally) <= RateOf(whole_);
  });
  std::ranges::stable_sort(terms, std::greater(), [&](const Term& term) { return Score(term); });
}

std::vector<std::pair<Term, double>> TermRanking::Pairs(std::vector<Term> terms) const {
  // Each side of a conjunction that holds many failures holds at least as many itself.
  SortByScore(terms);
  terms.resize(std::min(terms.size(), kMostPairedTerms));
  std::vector<std::pair<Term, double>> pairs;
  for (auto first = terms.begin(); first != terms.end(); ++first) {
    for (auto second = first + 1; second != terms.end(); ++second) {
      if (first->columns == second->columns) continue;
      pairs.emplace_back(Term{.columns = {first->columns[0], second->columns[0]},
                              .text = first->text + " AND " + second->text,
                              .predicate = And(first->predicate, second->predicate),
                              .cost = first->cost + second->cost},
                         Score(*first) + kPairMargin);
    }
  }
  return pairs;
}

bool TermRanking::StandsOut(const Term& term) const {
  const double rate = RateOf(term.tally);
  return Score(term) >= kLeastScore && rate >= kLeastLift * RateOf(whole_) &&
         rate >= kLeastRateRatio * RateOf(whole_ - term.tally);
}

std::vector<Slice> TermRanking::Best(std::vector<Term> terms) const {
  SortByScore(terms);
  std::vector<Slice> slices;
  std::set<std::string> used;
  for (const Term& term : terms) {
    const auto is_used = [&](const std::string& column) { return used.contains(column); };
    if (slices.size() == kMostSlices || !StandsOut(term) ||
        std::ranges::any_of(term.columns, is_used))
      continue;
    used.insert_range(term.columns);
    slices.push_back({.condition = term.text,
                      .columns = term.columns,
                      .rows = std::llround(term.tally.rows),
                      .failing_rows = std::llround(term.tally.failing),
                      .share = term.tally.failing / whole_.failing,
                      .row_share = term.tally.rows / whole_.rows});
  }
  return slices;
}

}  // namespace fireline
