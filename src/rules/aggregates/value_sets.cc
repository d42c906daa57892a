#include <algorithm>
#include <iterator>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "core/display.h"
#include "core/text.h"
#include "rules/aggregates/counted_values.h"
#include "rules/expectation.h"

namespace fireline::aggregates {
namespace {

using Relation = DistinctValuesTest::Relation;

std::string ListMembers(std::span<const Constant> members) {
  std::vector<std::string> texts;
  for (const Constant& member : members) texts.push_back(Printable(member.text, 40));
  return texts.empty() ? "no values" : DisplayList(texts);
}

std::string ListCells(std::span<const Value> cells) {
  std::vector<std::string> texts;
  for (const Value& cell : cells) texts.push_back(DisplayCell(cell));
  return DisplayList(texts);
}

/// `2 values are missing: 'a', 'b'`
std::string TellValues(std::span<const Value> values, std::string_view fault, bool shows_them) {
  return fmt::format("{} {} {}{}", Counted(std::ssize(values), "value"),
                     values.size() == 1 ? "is" : "are", fault,
                     shows_them ? ": " + ListCells(values) : "");
}

Observation::Facts ObservedValues(const CountedValues& values) {
  std::vector<Value> counts;
  for (const auto& [value, count] : values.counts)
    counts.push_back(StructOf({{"value", value}, {"count", Value::Integer(count)}}));
  return {
      {"observed_value", ArrayOf(std::vector(std::from_range, std::views::keys(values.counts)))},
      {"details", StructOf({{"value_counts", ArrayOf(std::move(counts))}})}};
}

/// `listed` is how many of the values that differ are facts, as in 1.x; none are in 0.18.
Judgement JudgeDistinct(const DistinctValuesTest& test, std::optional<std::size_t> listed,
                        const CountedValues& values) {
  const std::set<Value> members(std::from_range, values.members);
  const auto seen = std::views::keys(values.counts);
  std::vector<Value> unexpected;
  std::vector<Value> missing;
  const bool bounds_above = test.members && test.relation != Relation::kContains;
  const bool bounds_below = test.members && test.relation != Relation::kWithin;
  if (bounds_above) std::ranges::set_difference(seen, members, std::back_inserter(unexpected));
  if (bounds_below) std::ranges::set_difference(members, seen, std::back_inserter(missing));
  if (!values.is_whole && unexpected.empty() && (bounds_above || !missing.empty()))
    return TooManyValues();

  std::vector<std::string> faults;
  if (!unexpected.empty())
    faults.push_back(TellValues(unexpected, "not in the set", values.shows_cells));
  if (!missing.empty() && values.is_whole) faults.push_back(TellValues(missing, "missing", true));
  std::string message = faults.empty()
                            ? "the column has " + Counted(std::ssize(seen), "distinct value")
                            : fmt::format("{}", fmt::join(faults, "; "));
  if (!values.is_whole) message += " (only the most frequent were compared)";

  Observation::Facts facts;
  if (values.shows_cells && values.is_whole) facts = ObservedValues(values);
  const auto add = [&](std::string_view name, const std::vector<Value>& differing) {
    if (!listed || !values.is_whole) return;
    facts.emplace_back(fmt::format("{}_count", name), Value::Integer(std::ssize(differing)));
    if (*listed == 0 || !values.shows_cells) return;
    facts.emplace_back(fmt::format("partial_{}_list", name),
                       ArrayOf(std::vector(std::from_range, std::views::take(differing, *listed))));
  };
  if (test.relation != Relation::kContains) add("unexpected", unexpected);
  if (test.relation != Relation::kWithin) add("missing", missing);
  return Judged(faults.empty(), std::move(message), std::move(facts));
}

Judgement JudgeMode(const ModeTest& test, const CountedValues& values) {
  std::int64_t most = 0;
  for (const auto& [value, count] : values.counts) most = std::max(most, count);
  std::vector<Value> modes;
  for (const auto& [value, count] : values.counts) {
    if (count == most) modes.push_back(value);
  }
  const std::set<Value> members(std::from_range, values.members);
  const bool is_member =
      std::ranges::any_of(modes, [&](const Value& mode) { return members.contains(mode); });
  const bool has_hidden_ties = !values.is_whole && modes.size() == values.counts.size();
  if (has_hidden_ties && test.allows_ties && !is_member) return TooManyValues();

  std::string message = "there are no values to measure";
  if (!modes.empty()) {
    message = fmt::format(
        "{} most common, in {}{}",
        modes.size() == 1 ? "one value is" : WithCommas(std::ssize(modes)) + " values tie as",
        Counted(most, "row"), values.shows_cells ? ": " + ListCells(modes) : "");
  }
  Judgement judgement = Judged(is_member && (test.allows_ties || modes.size() == 1), message);
  if (values.shows_cells && !has_hidden_ties)
    judgement.observation.facts = {{"observed_value", ArrayOf(std::move(modes))}};
  return judgement;
}

}  // namespace

Planned Plan(const DistinctValuesTest& test, const Rule& rule, const RuleContext& context) {
  std::optional<std::size_t> listed;
  if (rule.expectation && !rule.expectation->suite->is_legacy)
    listed = rule.expectation->format.partial_count;
  return CountValues(
      rule, test.members.value_or(std::vector<Constant>{}), test.as_times, context,
      [test, listed](const CountedValues& values) { return JudgeDistinct(test, listed, values); });
}

Planned Plan(const ModeTest& test, const Rule& rule, const RuleContext& context) {
  return CountValues(rule, test.members, false, context,
                     [test](const CountedValues& values) { return JudgeMode(test, values); });
}

std::string Claim(const DistinctValuesTest& test, const Rule& rule) {
  static constexpr std::array kVerbs = {"are among", "include", "are exactly"};
  std::string subject = "values of " + rule.columns[0];
  if (!test.members) return subject;
  return fmt::format("{} {} {}", subject, kVerbs.at(std::to_underlying(test.relation)),
                     ListMembers(*test.members));
}

std::string Claim(const ModeTest& test, const Rule& rule) {
  return fmt::format("most common {} is one of {}", rule.columns[0], ListMembers(test.members));
}

}  // namespace fireline::aggregates
