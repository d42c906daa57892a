#include <algorithm>
#include <iterator>
#include <ranges>
#include <set>

#include <fmt/ranges.h>

#include "core/display.h"
#include "core/text.h"
#include "rules/aggregates/planning.h"

namespace fireline::aggregates {
namespace {

using Names = std::vector<std::string>;

Names ColumnNames(const RuleContext& context) {
  return {std::from_range, std::views::transform(context.bind.schema.columns, &SchemaColumn::name)};
}

Value NameAt(const Names& names, std::size_t position) {
  return position < names.size() ? Value::String(names[position]) : Value();
}

std::string TellPosition(std::ptrdiff_t position, const Value& found, const Value& expected) {
  const auto tell = [](const Value& name) {
    return name.is_null() ? "no column" : Quoted(name.string());
  };
  return fmt::format("at index {} there is {}, where {} should be", position, tell(found),
                     tell(expected));
}

Names Without(const Names& all, const Names& others) {
  Names rest;
  std::ranges::set_difference(std::set(std::from_range, all), std::set(std::from_range, others),
                              std::back_inserter(rest));
  return rest;
}

Observation::Facts Mismatched(const Names& observed, const std::optional<Value>& mismatched) {
  Observation::Facts facts = {{"observed_value", ArrayOf(observed)}};
  if (mismatched) facts.emplace_back("details", StructOf({{"mismatched", *mismatched}}));
  return facts;
}

}  // namespace

Planned Plan(const ColumnOrderTest& test, const Rule& /*rule*/, const RuleContext& context) {
  const Names found = ColumnNames(context);
  const Names& expected = test.names ? *test.names : found;
  std::string message = "the table has " + Counted(std::ssize(found), "column");
  std::vector<Value> mismatches;
  for (std::size_t i = 0; i < std::max(found.size(), expected.size()); ++i) {
    if (NameAt(found, i) == NameAt(expected, i)) continue;
    if (mismatches.empty()) message = TellPosition(i, NameAt(found, i), NameAt(expected, i));
    mismatches.push_back(StructOf({{"Expected Column Position", Value::Integer(i)},
                                   {"Expected", NameAt(expected, i)},
                                   {"Found", NameAt(found, i)}}));
  }
  const bool holds = mismatches.empty();
  return Decided(
      Judged(holds, message,
             Mismatched(found, holds ? std::nullopt : std::optional(ArrayOf(mismatches)))));
}

Planned Plan(const ColumnSetTest& test, const Rule& /*rule*/, const RuleContext& context) {
  Names found = ColumnNames(context);
  const Names unexpected = Without(found, test.names);
  const Names missing = Without(test.names, found);
  Observation::Facts differences;
  std::vector<std::string> faults;
  if (!unexpected.empty()) {
    differences.emplace_back("unexpected", ArrayOf(unexpected));
    if (!test.allows_extra) faults.push_back("not expected: " + DisplayList(unexpected));
  }
  if (!missing.empty()) {
    differences.emplace_back("missing", ArrayOf(missing));
    faults.push_back("missing: " + DisplayList(missing));
  }
  if (!differences.empty()) std::ranges::sort(found);
  return Decided(
      Judged(faults.empty(),
             faults.empty() ? "the table has " + Counted(std::ssize(found), "column")
                            : fmt::format("{}", fmt::join(faults, "; ")),
             Mismatched(found, differences.empty() ? std::nullopt
                                                   : std::optional(StructOf(differences)))));
}

Planned Plan(const ColumnPositionTest& test, const Rule& rule, const RuleContext& context) {
  const Names names = ColumnNames(context);
  const std::ptrdiff_t position = test.position + (test.position < 0 ? std::ssize(names) : 0);
  const Value found = position < 0 ? Value() : NameAt(names, position);
  const Value expected = Value::String(rule.columns[0]);
  const bool holds = found == expected;
  return Decided(
      Judged(holds, holds ? "the column is there" : TellPosition(test.position, found, expected)));
}

std::string Claim(const ColumnOrderTest& test, const Rule& /*rule*/) {
  return test.names ? "columns are, in order, " + DisplayList(*test.names) : "order of columns";
}

std::string Claim(const ColumnSetTest& test, const Rule& /*rule*/) {
  return fmt::format("columns {} {}", test.allows_extra ? "include" : "are exactly",
                     test.names.empty() ? "none" : DisplayList(test.names));
}

std::string Claim(const ColumnPositionTest& test, const Rule& rule) {
  return fmt::format("{} is the column at index {}", rule.columns[0], test.position);
}

}  // namespace fireline::aggregates
