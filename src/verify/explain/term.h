#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "expr/expr.h"
#include "fireline/report.h"

namespace fireline {

/// How many rows there are, and how many of them fail.
struct Tally {
  double rows = 0;
  double failing = 0;

  Tally operator+(const Tally& other) const { return {rows + other.rows, failing + other.failing}; }
  Tally operator-(const Tally& other) const { return {rows - other.rows, failing - other.failing}; }
};

/// A slice must hold this share of a rule's failures to be worth telling.
inline constexpr double kLeastSliceShare = 0.2;

double RateOf(const Tally& tally);

/// The logarithm of how much likelier the failures are if `part` has a rate of its own than if
/// `whole` has one rate; 0 unless the part's is higher. By chance it reaches x with a probability
/// under e^-x.
double EvidenceFor(const Tally& part, const Tally& whole);

/// The logarithm of how many parts as small there are, to choose from.
double Narrowness(const Tally& part, const Tally& whole);

/// A condition on one or two columns.
struct Term {
  std::vector<std::string> columns;
  std::string text;  ///< Spark SQL.
  ExprPtr predicate;
  Tally tally;
  /// The logarithm of how many conditions like it could have been tried. Its evidence must exceed
  /// that, since the best of many looks striking by chance alone.
  double cost = 0;
};

/// Picks slices from the terms of one rule.
class TermRanking {
 public:
  /// Each failure is worth `weight` of an independent one.
  TermRanking(Tally whole, double weight) : whole_(whole), weight_(weight) {}

  [[nodiscard]] double Score(const Term& term) const;
  /// The conjunctions worth counting, without their tallies, each with the score that it must beat.
  [[nodiscard]] std::vector<std::pair<Term, double>> Pairs(std::vector<Term> terms) const;
  /// The best few that stand out, no two of which share a column.
  [[nodiscard]] std::vector<Slice> Best(std::vector<Term> terms) const;

 private:
  void SortByScore(std::vector<Term>& terms) const;
  [[nodiscard]] bool StandsOut(const Term& term) const;

  Tally whole_;
  double weight_;
};

}  // namespace fireline
