#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "verify/explain/dimensions.h"
#include "verify/explain/round.h"
#include "verify/explain/term.h"

namespace fireline {

/// The search for one rule's slices. Each step asks in one round, and needs the answers of the step
/// before it. The search must not move while a round is open.
class SliceSearch {
 public:
  /// All three must outlive it.
  SliceSearch(const RowFault& fault, const JudgedRows& judged,
              std::span<const Dimension> dimensions);

  /// Counts the rows and the nulls, and takes percentiles.
  void Survey(Round& round);
  /// Finds the values that many failures share, and the ends of ranges.
  void FindCandidates(Round& round);
  /// Counts all the rows that have those values.
  void CountValues(Round& round);
  void CountPairs(Round& round);

  /// Nothing if the rows could not be counted, or none fails.
  [[nodiscard]] std::optional<std::vector<Slice>> Slices() const;

 private:
  /// What is known of one dimension.
  struct Lead {
    const Dimension* dimension = nullptr;
    std::optional<Tally> present;
    std::vector<double> percentiles;
    std::vector<double> failing_percentiles;
    std::int64_t failing_values = 0;                 ///< An estimate, if one was needed.
    std::vector<std::pair<Value, double>> frequent;  ///< With how many failures have each.
  };

  void AskTallies(Round& round, const std::vector<ExprPtr>& predicates,
                  const std::function<void(std::span<const Tally>)>& read) const;
  void AskFrequentValues(Lead& lead, Round& round) const;
  void AddNullTerms(const Lead& lead);
  void AddValueTerms(const Lead& lead, std::span<const ExprPtr> tests, const States& rows);
  void Add(Term term, const Dimension& dimension);
  [[nodiscard]] bool HasContrast() const {
    return 0 < whole_.failing && whole_.failing < whole_.rows;
  }
  [[nodiscard]] TermRanking ranking() const;

  const RowFault& fault_;
  const JudgedRows& judged_;
  ExprPtr checked_;
  Tally whole_;
  double repeated_keys_ = 0;
  std::vector<Lead> leads_;
  std::vector<Term> terms_;
};

}  // namespace fireline
