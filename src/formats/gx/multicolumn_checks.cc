#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "formats/gx/lowering.h"
#include "rules/row_predicates.h"

namespace fireline::gx {
namespace {

using Columns = std::span<const ExprPtr>;

/// Every two columns are compared, so the work grows as the square.
constexpr std::size_t kMostComparedColumns = 200;

Result<Skips> ReadSkips(Lowering& entry) {
  // In the order of `Skips`, for pairs and then for lists.
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"both_values_are_missing", "either_value_is_missing", "neither", "all_values_are_missing",
       "any_value_is_missing", "never"});
  return static_cast<Skips>(FIRELINE_TRY(entry.kwargs.Choice("ignore_row_if", kWords)) % 3);
}

Status SetRowTest(Lowering& entry, FormulaTest test) {
  test.skips = FIRELINE_TRY(ReadSkips(entry));
  return entry.Set(std::move(test));
}

/// `(a, b) has equal values`, and `3 of 10 rows do not have equal values`
FormulaTest Having(const std::string& what, FormulaTest::Formula passes) {
  return {std::move(passes), "has " + what, "does not have " + what, "do not have " + what};
}

Result<ExprPtr> AllEqual(Columns columns, const BindContext& /*context*/) {
  std::vector<ExprPtr> tests;
  for (const ExprPtr& other : columns.subspan(1)) tests.push_back(Call("<=>", {columns[0], other}));
  return tests.empty() ? Literal(Value::Boolean(true)) : Connect("and", tests);
}

Result<ExprPtr> AllDifferent(Columns columns, const BindContext& /*context*/) {
  if (columns.size() > kMostComparedColumns)
    return EvaluationError("at most {} columns can be compared", kMostComparedColumns);
  std::vector<ExprPtr> repeats = {Literal(Value::Boolean(false))};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (const ExprPtr& earlier : columns.first(i))
      repeats.push_back(Call("<=>", {earlier, columns[i]}));
  }
  return Call("not", {Connect("or", repeats)});
}

Status FirstBeGreater(Lowering& entry) {
  const bool or_equal = FIRELINE_TRY(entry.kwargs.Flag("or_equal"));
  const auto passes = [=](Columns columns, const BindContext&) -> Result<ExprPtr> {
    return Call(or_equal ? ">=" : ">", {columns[0], columns[1]});
  };
  return SetRowTest(
      entry, Having(fmt::format("{} {} {}", entry.rule.columns[0], or_equal ? "at least" : "above",
                                entry.rule.columns[1]),
                    passes));
}

Status PairsBeInSet(Lowering& entry) {
  using Pair = std::array<std::optional<Constant>, 2>;
  std::vector<Pair> pairs;
  for (const Json& given : *FIRELINE_TRY(entry.kwargs.List("value_pairs_set"))) {
    if (!given.is_array() || given.size() != 2)
      return EvaluationError("each of value_pairs_set must be a list of two values");
    Pair& pair = pairs.emplace_back();
    for (std::size_t side = 0; side < 2; ++side) {
      if (!given[side].is_null())
        pair.at(side) = FIRELINE_TRY(AsConstant(given[side], "a value of a pair"));
    }
  }
  const auto passes = [pairs, keys = entry.rule.columns](Columns columns,
                                                         const BindContext&) -> Result<ExprPtr> {
    std::vector<ExprPtr> matches = {Literal(Value::Boolean(false))};
    for (const Pair& pair : pairs) {
      std::vector<ExprPtr> sides;
      for (std::size_t side = 0; side < 2; ++side) {
        const ExprPtr& column = columns[side];
        const std::optional<Constant>& wanted = pair.at(side);
        sides.push_back(
            wanted
                ? Call("<=>", {column, FIRELINE_TRY(LiteralFor(*wanted, column->type, keys[side]))})
                : Call("isnull", {column}));
      }
      matches.push_back(Connect("and", sides));
    }
    return Connect("or", matches);
  };
  return SetRowTest(
      entry, Having(fmt::format("one of {}", Counted(std::ssize(pairs), "listed pair")), passes));
}

Status SumToEqual(Lowering& entry) {
  FIRELINE_TRY(AsNumber(entry.kwargs.Get("sum_total"), "sum_total"));
  const Constant total = *FIRELINE_TRY(entry.kwargs.Bound("sum_total"));
  const auto passes = [total](Columns columns, const BindContext&) -> Result<ExprPtr> {
    ExprPtr sum = Literal(Value::Integer(0));
    for (const ExprPtr& column : columns)
      sum = Call("+",
                 {sum, Call("coalesce", {column, Literal(Value::Integer(0, TypeId::kTinyint))})});
    return Call("=", {sum, Literal(*total.For(TypeId::kDouble))});
  };
  if (entry.rule.columns.size() > kMostComparedColumns)
    return EvaluationError("at most {} columns can be added", kMostComparedColumns);
  FormulaTest test = Having("a sum of " + total.text, passes);
  test.accepts = Accepts::kNumbers;
  return SetRowTest(entry, std::move(test));
}

Status BeUniqueTogether(Lowering& entry) {
  const UniqueTest test{FIRELINE_TRY(ReadSkips(entry))};
  return test.skips == Skips::kAllNull ? entry.Native("unique", test) : entry.Set(test);
}

}  // namespace

std::span<const ExpectationType> MulticolumnChecks() {
  using enum ExpectationType::On;
  static constexpr auto kTypes = std::to_array<ExpectationType>({
      {"column_pair_values_to_be_equal", kPair,
       [](Lowering& entry) { return SetRowTest(entry, Having("equal values", AllEqual)); }},
      {"column_pair_values_a_to_be_greater_than_b", kPair, FirstBeGreater},
      {"column_pair_values_to_be_in_set", kPair, PairsBeInSet},
      {"compound_columns_to_be_unique", kColumnList, BeUniqueTogether},
      {"select_column_values_to_be_unique_within_record", kColumnList,
       [](Lowering& entry) { return SetRowTest(entry, Having("different values", AllDifferent)); }},
      {"multicolumn_sum_to_equal", kColumnList, SumToEqual},
      {"multicolumn_values_to_be_equal", kColumnList,
       [](Lowering& entry) { return SetRowTest(entry, Having("equal values", AllEqual)); }},
  });
  return kTypes;
}

}  // namespace fireline::gx
