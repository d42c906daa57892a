#include "metrics/analyzers/families.h"

namespace fireline {
namespace analyzers {
namespace {

Plan CustomSql(const AnalyzerCall& call) {
  return Recipe<Reading>{{{.kind = Kind::kQuery, .sql = call.arguments.Text("sql")}},
                         [](const States& states) {
                           const Value& cell = states.Get<AnswerState>(0).value;
                           if (cell.is_null()) return Reading{};
                           if (cell.type().id() != TypeId::kBoolean) return Reading{cell};
                           return Reading::OfCount(cell.boolean() ? 1 : 0);
                         }};
}

}  // namespace
}  // namespace analyzers

std::vector<Analyzer> QueryAnalyzers() {
  using namespace analyzers;
  return {{"custom_sql",
           "CustomSQL",
           Columns::kNone,
           Accepts::kAnything,
           CustomSql,
           {{"sql", Takes::kQuery, true}}}};
}

}  // namespace fireline
