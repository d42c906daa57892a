#include <algorithm>
#include <cmath>

#include "metrics/analyzers/families.h"

namespace fireline {
namespace analyzers {
namespace {

double Variance(const MomentsState& state) { return state.m2 / static_cast<double>(state.count); }

double StandardDeviation(const MomentsState& state) { return std::sqrt(Variance(state)); }

double Skewness(const MomentsState& state) {
  return state.m2 == 0 ? 0 : state.m3 / state.m2 / StandardDeviation(state);
}

double Kurtosis(const MomentsState& state) {
  return state.m2 == 0 ? 0 : (state.m4 / state.m2 / Variance(state)) - 3;
}

template <double (*formula)(const MomentsState&), bool higher = false>
Plan FromMoments(const AnalyzerCall& call) {
  return Recipe<Reading>{
      {{.kind = Kind::kMoments, .args = {AsDouble(call.columns[0])}, .higher_moments = higher}},
      [](const States& states) {
        const auto& state = states.Get<MomentsState>(0);
        return state.count == 0 ? Reading{} : Reading::Of(formula(state));
      }};
}

Plan SampleStandardDeviation(const AnalyzerCall& call) {
  return Recipe<Reading>{
      {{Kind::kMoments, {AsDouble(call.columns[0])}}}, [](const States& states) {
        const auto& state = states.Get<MomentsState>(0);
        if (state.count < 2) return Reading{};
        return Reading::Of(std::sqrt(state.m2 / static_cast<double>(state.count - 1)));
      }};
}

Plan Correlation(const AnalyzerCall& call) {
  return Recipe<Reading>{
      {{Kind::kComoments, {AsDouble(call.columns[0]), AsDouble(call.columns[1])}}},
      [](const States& states) {
        const auto& state = states.Get<ComomentsState>(0);
        if (state.count == 0) return Reading{};
        // In long double, so that the product of two large sums cannot overflow.
        const long double spread = std::sqrt(static_cast<long double>(state.xx) * state.yy);
        return Reading::Of(std::clamp(static_cast<double>(state.xy / spread), -1.0, 1.0));
      }};
}

}  // namespace
}  // namespace analyzers

std::vector<Analyzer> MomentAnalyzers() {
  using namespace analyzers;
  return {
      {"standard_deviation", "StandardDeviation", Columns::kOne, Accepts::kNumbers,
       FromMoments<StandardDeviation>},
      {"sample_standard_deviation", "SampleStandardDeviation", Columns::kOne, Accepts::kNumbers,
       SampleStandardDeviation},
      {"variance", "Variance", Columns::kOne, Accepts::kNumbers, FromMoments<Variance>},
      {"skewness", "Skewness", Columns::kOne, Accepts::kNumbers, FromMoments<Skewness, true>},
      {"kurtosis", "Kurtosis", Columns::kOne, Accepts::kNumbers, FromMoments<Kurtosis, true>},
      {"correlation", "Correlation", Columns::kTwo, Accepts::kNumbers, Correlation},
  };
}

}  // namespace fireline
