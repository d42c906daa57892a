#include <algorithm>
#include <array>

#include "core/error.h"
#include "expr/logic.h"
#include "metrics/analyzers/families.h"

namespace fireline {
namespace analyzers {
namespace {

Plan Known(std::int64_t count) {
  return Recipe<Reading>{{}, [count](const States&) { return Reading::OfCount(count); }};
}

Plan RowsWhere(ExprPtr predicate) {
  return Recipe<Reading>{{CountWhere(std::move(predicate))},
                         [](const States& states) { return Reading::OfCount(states.Count(0)); }};
}

Plan ShareWhere(ExprPtr predicate) {
  return Recipe<Reading>{
      {CountWhere(std::move(predicate)), CountWhere()},
      [](const States& states) { return Reading::OfShare(states.Count(0), states.Count(1)); }};
}

Plan Size(const AnalyzerCall& /*call*/) { return RowsWhere(nullptr); }

Plan ColumnCount(const AnalyzerCall& call) {
  return Known(std::ssize(call.context.schema.columns));
}

Plan ColumnExists(const AnalyzerCall& call) {
  const bool exists = std::ranges::contains(call.context.schema.columns,
                                            call.arguments.Text("column"), &SchemaColumn::name);
  return Known(exists ? 1 : 0);
}

Plan Completeness(const AnalyzerCall& call) {
  return ShareWhere(IsPresent(call.columns[0], call.context.schema));
}

Plan ZerosCount(const AnalyzerCall& call) {
  return RowsWhere(FIRELINE_TRY(
      BindPredicate(Call("=", {call.columns[0], Literal(Value::Integer(0))}), call.context)));
}

Plan PatternMatch(const AnalyzerCall& call) {
  const ExprPtr pattern = Literal(Value::String(call.arguments.Text("pattern")));
  const ExprPtr matches =
      call.arguments.Flag("empty_match", true)
          ? Call("rlike", {call.columns[0], pattern})
          : IsNotNull(FIRELINE_TRY(
                Bind(Call("regexp_substr", {call.columns[0], pattern}), call.context)));
  return ShareWhere(FIRELINE_TRY(BindPredicate(matches, call.context)));
}

Plan Compliance(const AnalyzerCall& call) {
  const ExprPtr predicate =
      FIRELINE_TRY(BindPredicate(FIRELINE_TRY(call.arguments.predicate->tree), call.context));
  const ExprPtr is_decided = IsNeverNull(predicate) ? nullptr : IsNotNull(predicate);
  return Recipe<Reading>{{CountWhere(predicate), CountWhere(), CountWhere(is_decided)},
                         [](const States& states) {
                           if (states.Count(2) == 0) return Reading{};
                           return Reading::OfShare(states.Count(0), states.Count(1));
                         }};
}

/// In the order of the numbers that `fireline_data_type` gives.
constexpr std::array<std::string_view, 5> kTypeClasses = {"Unknown", "Fractional", "Integral",
                                                          "Boolean", "String"};

Reading ReadTypeClasses(const States& states, const std::string& wanted) {
  std::int64_t rows = 0;
  std::int64_t hits = 0;
  for (std::size_t i = 0; i < kTypeClasses.size(); ++i) {
    const std::string_view name = kTypeClasses.at(i);
    rows += states.Count(i);
    if (name == wanted || (wanted == "Numeric" && (name == "Fractional" || name == "Integral"))) {
      hits += states.Count(i);
    }
  }
  if (rows == 0) return {};
  Reading reading;
  if (wanted == "Null") {
    reading = Reading::OfShare(states.Count(0), rows);
  } else if (!wanted.empty()) {
    reading = Reading::OfShare(hits, std::max<std::int64_t>(rows - states.Count(0), 1));
  }
  reading.details.push_back({"Histogram.bins", Value::Integer(std::ssize(kTypeClasses))});
  for (std::size_t i = 0; i < kTypeClasses.size(); ++i) {
    reading.details.push_back(
        {fmt::format("Histogram.abs.{}", kTypeClasses.at(i)), Value::Integer(states.Count(i))});
    reading.details.push_back({fmt::format("Histogram.ratio.{}", kTypeClasses.at(i)),
                               *Reading::OfShare(states.Count(i), rows).value});
  }
  return reading;
}

Plan DataType(const AnalyzerCall& call) {
  const ExprPtr type_class = Call("fireline_data_type", {Cast(call.columns[0], TypeId::kString)});
  Recipe<Reading> recipe;
  for (int i = 0; i < std::ssize(kTypeClasses); ++i) {
    const ExprPtr is_class = Call("=", {type_class, Literal(Value::Integer(i, TypeId::kInt))});
    recipe.measures.push_back(CountWhere(FIRELINE_TRY(BindPredicate(is_class, call.context))));
  }
  recipe.compute = [wanted = call.arguments.Text("type")](const States& states) {
    return ReadTypeClasses(states, wanted);
  };
  return recipe;
}

}  // namespace
}  // namespace analyzers

std::vector<Analyzer> CountAnalyzers() {
  using namespace analyzers;
  return {
      {"size", "Size", Columns::kNone, Accepts::kAnything, Size},
      {"column_count", "ColumnCount", Columns::kNone, Accepts::kAnything, ColumnCount},
      {"column_exists", "ColumnExists", Columns::kName, Accepts::kAnything, ColumnExists},
      {"completeness", "Completeness", Columns::kOne, Accepts::kFlat, Completeness, WithOptions()},
      {"zeros_count", "ZerosCount", Columns::kOne, Accepts::kNumbers, ZerosCount},
      {"pattern_match", "PatternMatch", Columns::kOne, Accepts::kText, PatternMatch,
       WithOptions({{"pattern", Takes::kPattern, true}, {"empty_match", Takes::kFlag}})},
      {"compliance", "Compliance", Columns::kAny, Accepts::kAnything, Compliance,
       WithOptions({{"predicate", Takes::kPredicate, true}, {"instance", Takes::kText}})},
      {"data_type",
       "Histogram",
       Columns::kOne,
       Accepts::kFlat,
       DataType,
       {{.name = "type",
         .kind = Takes::kWord,
         .words = {"Integral", "Fractional", "Numeric", "Boolean", "String", "Null"}}}},
  };
}

}  // namespace fireline
