#include <algorithm>

#include "core/text.h"
#include "rules/aggregates/planning.h"

namespace fireline::aggregates {
namespace {

/// Great Expectations compares no more of each side.
constexpr int kMostComparedRows = 200;

std::string FirstRowsOf(const std::string& query) {
  return fmt::format("SELECT * FROM (SELECT * FROM ({}\n) AS q LIMIT {}) AS head", query,
                     kMostComparedRows);
}

Measure CountOfRows(const std::string& query) {
  return {.kind = Measure::Kind::kQuery,
          .sql = fmt::format("SELECT count(*) FROM ({}) AS counted", query)};
}

}  // namespace

Planned Plan(const QueryMatchTest& test, const Rule& /*rule*/, const RuleContext& /*context*/) {
  const std::string base = FirstRowsOf(test.base);
  const std::string comparison = FirstRowsOf(test.comparison);
  const auto judge = [mostly = test.mostly](const States& states) {
    const std::int64_t rows = std::max(states.Answer(0)->integer(), states.Answer(1)->integer());
    const std::int64_t matches = states.Answer(2)->integer();
    const double share = rows == 0 ? 1 : static_cast<double>(matches) / static_cast<double>(rows);
    Judgement judgement = Judged(share >= mostly,
                                 fmt::format("{} of {} match, with both queries run on this engine",
                                             WithCommas(matches), Counted(rows, "row")),
                                 {{"unexpected_count", Value::Integer(rows - matches)},
                                  {"unexpected_percent", Value::Double((1 - share) * 100)}});
    judgement.outcome.value = Value::Double(share);
    return judgement;
  };
  return Recipe<Judgement>{{CountOfRows(base), CountOfRows(comparison),
                            CountOfRows(base + " INTERSECT ALL " + comparison)},
                           judge};
}

std::string Claim(const QueryMatchTest& test, const Rule& /*rule*/) {
  return fmt::format("{} gives the rows of {}", Printable(TrimBlanks(test.base), 60),
                     Printable(TrimBlanks(test.comparison), 60));
}

}  // namespace fireline::aggregates
