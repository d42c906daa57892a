#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rules/judge.h"
#include "verify/question.h"

namespace fireline {

/// Takes one rule through the rounds of a run, to its result. Whatever goes wrong on the way
/// becomes that result, and spoils no other rule.
class RuleRun {
 public:
  /// The rule and the schema must last until the run is done. With `error` it is done at once.
  RuleRun(const Rule& rule, const std::optional<Error>& error, const RuleContext& context);

  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] bool broken() const;
  /// Adds what the rule needs from this round.
  void Ask(MeasureSet& measures);
  void Receive(const Answers& answers);

  /// Fails the rule for a cell that it needed and that does not parse.
  void FailForMisfit(const std::string& message);

  /// Gives a failed row rule the query for its failing rows, if the engine has one.
  void AddFailingRowsQuery(Dataset& dataset, const ExprPtr& where);

  [[nodiscard]] const RuleResult& result() const { return result_; }
  [[nodiscard]] const std::vector<Metric>& metrics() const { return metrics_; }
  /// The result with its trace.
  [[nodiscard]] RuleResult Traced(const BindContext& context) const;
  /// Set if the rule held a statement that must not run.
  [[nodiscard]] const std::optional<Error>& refusal() const { return refusal_; }

 private:
  /// A search for cells that do not parse, and its place in the round.
  struct MisfitSearch {
    Recipe<std::optional<std::string>> recipe;
    Question question;
  };

  Status Prepare(const RuleContext& context);
  Status Judge(const Answers& answers);
  void JudgeGroups(const Answers& answers);
  void CombineParts();
  void GiveUp(const Error& error);

  const Rule* rule_;
  const Schema* schema_;
  std::size_t examples_;
  RunInHistory run_;
  ExprPtr where_;
  std::vector<ExprPtr> by_;
  Recipe<Judgement> recipe_;
  std::vector<RuleRun> parts_;  ///< In place of a recipe, for `any_of` and `all_of`.

  Question question_;
  Question groups_;
  std::vector<MisfitSearch> misfit_searches_;
  std::optional<std::string> misfit_;

  bool done_ = false;
  RuleResult result_;
  std::vector<Metric> metrics_;
  Observation observation_;
  std::optional<Error> refusal_;
};

}  // namespace fireline
