#include "rules/row_wording.h"

#include <utility>

#include <fmt/ranges.h>

#include "core/display.h"
#include "core/text.h"
#include "rules/other_sources.h"

namespace fireline {
namespace {

RowWording IsOrAre(std::string claim, const std::string& fault) {
  return {std::move(claim), "is " + fault, "are " + fault};
}

RowWording DoesNot(std::string claim, const std::string& fault) {
  return {std::move(claim), "does not " + fault, "do not " + fault};
}

RowWording Words(const NotNullTest& /*test*/, const Rule& /*rule*/) {
  return IsOrAre("is not null", "null");
}

RowWording Words(const UniqueTest& /*test*/, const Rule& rule) {
  const std::string shared = rule.columns.size() == 1 ? "value" : "key";
  return {"is unique", "has a repeated " + shared, "have a repeated " + shared, "row"};
}

RowWording Words(const SetTest& test, const Rule& /*rule*/) {
  std::vector<std::string> members;
  members.reserve(test.members.size());
  for (const Constant& member : test.members) {
    members.push_back(member.text.empty() ? "''" : Printable(member.text, 40));
  }
  const std::string list = members.empty() ? "no values" : DisplayList(members);
  return test.allowed ? IsOrAre("is one of " + list, "not one of " + list)
                      : IsOrAre("is none of " + list, "among " + list);
}

RowWording Words(const RangeTest& test, const Rule& /*rule*/) {
  std::string claim = "anything";
  std::string fault = "not a number";
  if (test.excludes_low || test.excludes_high) {
    std::vector<std::string> ends;
    if (test.low) ends.push_back((test.excludes_low ? "above " : "at least ") + test.low->text);
    if (test.high) ends.push_back((test.excludes_high ? "below " : "at most ") + test.high->text);
    claim = fmt::format("{}", fmt::join(ends, " and "));
    fault = "not " + claim;
  } else if (test.low && test.high) {
    const bool exact = test.low->text == test.high->text;
    claim =
        exact ? test.low->text : fmt::format("between {} and {}", test.low->text, test.high->text);
    fault = exact ? "other than " + claim
                  : fmt::format("outside {} to {}", test.low->text, test.high->text);
  } else if (test.low) {
    claim = "at least " + test.low->text;
    fault = "below " + test.low->text;
  } else if (test.high) {
    claim = "at most " + test.high->text;
    fault = "above " + test.high->text;
  }
  if (!test.inside) std::swap(claim, fault);
  if (!test.of_length) return IsOrAre("is " + claim, fault);
  return {fmt::format("is {} characters long", claim), "has a length " + fault,
          "have a length " + fault};
}

RowWording Words(const PatternTest& test, const Rule& /*rule*/) {
  const std::string pattern = test.builtin.empty() ? Printable(test.regex, 80)
                                                   : fmt::format("the {} pattern", test.builtin);
  return DoesNot("matches " + pattern, "match " + pattern);
}

RowWording Words(const CellTypeTest& test, const Rule& /*rule*/) {
  if (test.kind == "json" && !test.pattern.empty())
    return IsOrAre("is valid under the JSON Schema", "not valid under the JSON Schema");
  std::string type = "of type " + (test.width ? test.width->ToString() : test.kind);
  if (!test.pattern.empty()) type += fmt::format(" ({})", test.pattern);
  return IsOrAre("is " + type, "not " + type);
}

RowWording Words(const CastTest& test, const Rule& /*rule*/) {
  const std::string type = "of type " + test.type.ToString();
  return test.casts ? IsOrAre("is " + type, "not " + type) : IsOrAre("is not " + type, type);
}

RowWording Words(const PredicateTest& test, const Rule& /*rule*/) {
  const std::string sql(TrimBlanks(test.predicate.text));
  RowWording wording = DoesNot("satisfies " + sql, "satisfy " + Printable(sql, 120));
  wording.noun = "row";
  return wording;
}

RowWording Words(const ReferenceTest& test, const Rule& /*rule*/) {
  const Reference& other = test.reference;
  const std::string place =
      fmt::format("in {} ({})", ShortNameOf(other), DisplayList(other.columns));
  return IsOrAre("is " + place, "not " + place);
}

RowWording Words(const DatasetMatchTest& test, const Rule& /*rule*/) {
  const std::string other = ShortNameOf(test.reference);
  return {"finds an equal row in " + other, "has no equal in " + other, "have no equal in " + other,
          "row"};
}

RowWording Words(const RowSchemaTest& /*test*/, const Rule& /*rule*/) {
  RowWording wording = DoesNot("fits the row schema", "fit the row schema");
  wording.noun = "row";
  return wording;
}

RowWording Words(const OrderTest& test, const Rule& /*rule*/) {
  std::string claim = fmt::format("is {}{}", test.strictly ? "strictly " : "",
                                  test.increasing ? "increasing" : "decreasing");
  if (!test.order_by.empty()) claim += " in the order of " + DisplayList(test.order_by);
  const char* fault = test.increasing ? "below" : "above";
  if (test.strictly) fault = test.increasing ? "not above" : "not below";
  return IsOrAre(std::move(claim), fmt::format("{} the one before", fault));
}

RowWording Words(const FormulaTest& test, const Rule& rule) {
  const bool of_values = rule.columns.size() == 1 && test.skips != Skips::kNone;
  return {test.claim, test.one_fails, test.many_fail, of_values ? "value" : "row"};
}

}  // namespace

RowWording WordingOf(const RowRule::Test& test, const Rule& rule) {
  return std::visit([&](const auto& kind) { return Words(kind, rule); }, test);
}

}  // namespace fireline
