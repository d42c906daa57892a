#include "verify/question.h"

#include <set>
#include <utility>

#include "expr/logic.h"

namespace fireline {

Question::Question(std::span<const Measure> measures, const ExprPtr& filter,
                   const std::vector<ExprPtr>& by, MeasureSet& set) {
  for (Measure measure : measures) {
    measure.filter = And(filter, measure.filter);
    measure.by = by;
    empty_states_.push_back(EmptyState(measure));
    indices_.push_back(set.Add(std::move(measure)));
  }
}

Status Question::Check(const Answers& answers) const {
  for (const std::size_t index : indices_) {
    if (!answers[index]) return std::unexpected(answers[index].error());
  }
  return {};
}

std::vector<Group> Question::Groups(const Answers& answers) const {
  std::set<Group> groups;
  for (const std::size_t index : indices_) {
    for (const auto& [group, state] : *answers[index]) groups.insert(group);
  }
  return {groups.begin(), groups.end()};
}

States Question::StatesOf(const Answers& answers, const Group& group) const {
  std::vector<const State*> states;
  for (std::size_t i = 0; i < indices_.size(); ++i) {
    const GroupedStates& grouped = *answers[indices_[i]];
    const auto found = grouped.find(group);
    states.push_back(found == grouped.end() ? &empty_states_[i] : &found->second);
  }
  return States(std::move(states));
}

}  // namespace fireline
