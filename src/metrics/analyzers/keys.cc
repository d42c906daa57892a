#include <cmath>

#include "core/error.h"
#include "expr/logic.h"
#include "metrics/analyzers/families.h"

namespace fireline {
namespace analyzers {
namespace {

Reading Uniqueness(const KeySpectrum& keys) {
  return Reading::OfShare(keys.UniqueKeys(), keys.Rows());
}

Reading Distinctness(const KeySpectrum& keys) {
  return Reading::OfShare(keys.DistinctKeys(), keys.Rows());
}

Reading UniqueValueRatio(const KeySpectrum& keys) {
  return Reading::OfShare(keys.UniqueKeys(), keys.DistinctKeys());
}

Reading CountDistinct(const KeySpectrum& keys) { return Reading::OfCount(keys.DistinctKeys()); }

Reading RepeatedRows(const KeySpectrum& keys) {
  return Reading::OfCount(keys.Rows() - keys.UniqueKeys());
}

Reading Entropy(const KeySpectrum& spectrum) {
  const auto rows = static_cast<double>(spectrum.Rows());
  if (rows == 0) return {};
  double entropy = 0;
  for (const auto& [count, keys] : spectrum.keys_by_count) {
    const double share = static_cast<double>(count) / rows;
    entropy -= static_cast<double>(keys) * share * std::log(share);
  }
  return Reading::Of(entropy);
}

template <Reading (*formula)(const KeySpectrum&)>
Plan FromKeys(const AnalyzerCall& call) {
  return Recipe<Reading>{
      {{Kind::kKeyCounts,
        {call.columns.begin(), call.columns.end()},
        AnyPresent(call.columns, call.context.schema)}},
      [](const States& states) { return formula(states.Get<KeyCountsState>(0).spectrum); }};
}

Plan DuplicateRowCount(const AnalyzerCall& call) {
  if (!call.columns.empty()) return FromKeys<RepeatedRows>(call);
  std::vector<ExprPtr> every_column;
  for (const SchemaColumn& column : call.context.schema.columns) {
    every_column.push_back(FIRELINE_TRY(BindColumnKey(column.name, call.context)));
  }
  return FromKeys<RepeatedRows>({every_column, call.arguments, call.context});
}

/// H(x) + H(y) - H(x, y) over the complete pairs, which needs no key's value.
Plan MutualInformation(const AnalyzerCall& call) {
  const ExprPtr& x = call.columns[0];
  const ExprPtr& y = call.columns[1];
  const ExprPtr complete =
      And(IsPresent(x, call.context.schema), IsPresent(y, call.context.schema));
  return Recipe<Reading>{
      {{Kind::kKeyCounts, {x}, complete},
       {Kind::kKeyCounts, {y}, complete},
       {Kind::kKeyCounts, {x, y}, complete}},
      [](const States& states) {
        if (states.Get<KeyCountsState>(0).spectrum.Rows() == 0) return Reading{};
        const auto entropy = [&](std::size_t index) {
          return Entropy(states.Get<KeyCountsState>(index).spectrum).value->floating();
        };
        // What is left below this is rounding, not information.
        const double noise = entropy(2) * 1e-14;
        const double shared = entropy(0) + entropy(1) - entropy(2);
        return Reading::Of(shared > noise ? shared : 0);
      }};
}

Plan ApproxCountDistinct(const AnalyzerCall& call) {
  return Recipe<Reading>{{{Kind::kDistinctSketch, {call.columns[0]}}}, [](const States& states) {
                           if (const Value* estimate = states.Answer(0)) return Reading{*estimate};
                           return Reading::OfCount(states.Get<DistinctSketchState>(0).Estimate());
                         }};
}

}  // namespace
}  // namespace analyzers

std::vector<Analyzer> KeyAnalyzers() {
  using namespace analyzers;
  return {
      {"uniqueness", "Uniqueness", Columns::kSome, Accepts::kFlat, FromKeys<Uniqueness>,
       WithOptions()},
      {"distinctness", "Distinctness", Columns::kSome, Accepts::kFlat, FromKeys<Distinctness>},
      {"unique_value_ratio", "UniqueValueRatio", Columns::kSome, Accepts::kFlat,
       FromKeys<UniqueValueRatio>, WithOptions()},
      {"count_distinct", "CountDistinct", Columns::kSome, Accepts::kFlat, FromKeys<CountDistinct>},
      {"duplicate_row_count", "DuplicateRowCount", Columns::kAny, Accepts::kAnything,
       DuplicateRowCount},
      {"entropy", "Entropy", Columns::kOne, Accepts::kFlat, FromKeys<Entropy>},
      {"mutual_information", "MutualInformation", Columns::kTwo, Accepts::kFlat, MutualInformation},
      {"approx_count_distinct", "ApproxCountDistinct", Columns::kOne, Accepts::kAnything,
       ApproxCountDistinct},
  };
}

}  // namespace fireline
