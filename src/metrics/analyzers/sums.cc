#include "metrics/analyzers/families.h"

namespace fireline {
namespace analyzers {
namespace {

Plan Sum(const AnalyzerCall& call) {
  return Recipe<Reading>{{{Kind::kSum, {call.columns[0]}}},
                         [type = call.columns[0]->type](const States& states) {
                           return Reading{states.Get<SumState>(0).Total(type)};
                         }};
}

Plan Mean(const AnalyzerCall& call) {
  return Recipe<Reading>{{{Kind::kSum, {call.columns[0]}}},
                         [type = call.columns[0]->type](const States& states) {
                           return Reading::Of(states.Get<SumState>(0).Mean(type));
                         }};
}

Plan RatioOfSums(const AnalyzerCall& call) {
  return Recipe<Reading>{
      {{Kind::kSum, {call.columns[0]}}, {Kind::kSum, {call.columns[1]}}},
      [top_type = call.columns[0]->type,
       bottom_type = call.columns[1]->type](const States& states) {
        const std::optional<Value> top = states.Get<SumState>(0).Total(top_type);
        const std::optional<Value> bottom = states.Get<SumState>(1).Total(bottom_type);
        return top && bottom ? Reading::Of(top->ToDouble() / bottom->ToDouble()) : Reading{};
      }};
}

}  // namespace
}  // namespace analyzers

std::vector<Analyzer> SumAnalyzers() {
  using namespace analyzers;
  return {
      {"sum", "Sum", Columns::kOne, Accepts::kNumbers, Sum},
      {"mean", "Mean", Columns::kOne, Accepts::kNumbers, Mean},
      {"ratio_of_sums", "RatioOfSums", Columns::kTwo, Accepts::kNumbers, RatioOfSums},
  };
}

}  // namespace fireline
