#include <algorithm>
#include <utility>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "rules/row_plan.h"

namespace fireline {
namespace {

std::vector<DatasetMatchTest::Pair> ComparedColumns(const DatasetMatchTest& test, const Rule& rule,
                                                    const Schema& schema) {
  if (test.compared) return *test.compared;
  std::vector<DatasetMatchTest::Pair> pairs;
  for (std::size_t i = 0; i < schema.columns.size(); ++i) {
    const auto is_this = [&](const std::string& key) { return schema.Find(key) == i; };
    if (std::ranges::none_of(rule.columns, is_this))
      pairs.push_back({schema.columns[i].name, schema.columns[i].name});
  }
  return pairs;
}

std::string TellRepeatedKeys(const std::vector<std::string>& key, std::string_view place,
                             std::int64_t rows) {
  return fmt::format(
      "the key ({}) is not unique in {}, where {} share theirs, so rows cannot be paired",
      DisplayList(key), place, Counted(rows, "row"));
}

}  // namespace

// With a key that is unique on both sides, a row's partner is equal to it just when the other
// source has the whole tuple. So a lookup does the work of a join, and cannot multiply rows.
Result<RowPlan> PlanDatasetMatch(const DatasetMatchTest& test, const Rule& rule,
                                 const RuleContext& context) {
  const std::vector<ExprPtr> keys = FIRELINE_TRY(BindKeys(rule, context.bind));
  Measure lookup{.kind = Measure::Kind::kLookup,
                 .args = keys,
                 .examples = context.examples,
                 .reference = test.reference};
  std::vector<std::string> shown = rule.columns;
  for (const auto& [own, other] : ComparedColumns(test, rule, context.bind.schema)) {
    lookup.args.push_back(FIRELINE_TRY(BindOperand(own, Accepts::kFlat, rule.key, context.bind)));
    lookup.reference.columns.push_back(other);
    shown.push_back(own);
  }

  const std::string name = ShortNameOf(test.reference);
  if (context.others == nullptr) return EvaluationError("{} cannot be opened here", name);
  const OtherMeasurement other = FIRELINE_TRY(context.others->MetricOf(
      test.reference, *FindAnalyzer("duplicate_row_count"), test.reference.columns));
  if (other.value && other.value->integer() > 0) {
    return EvaluationError("{}",
                           TellRepeatedKeys(test.reference.columns, name, other.value->integer()));
  }

  const Measure key_counts{.kind = Measure::Kind::kKeyCounts, .args = keys};
  const bool needs_every_row =
      !test.allow_extra && !context.is_restricted && !rule.where && rule.by.empty();
  const auto tally = [=, key = rule.columns](const States& states) {
    const auto& unmatched = states.Get<LookupState>(1);
    RowTally counted{states.Count(0), unmatched.missing, unmatched.examples.rows};
    const KeySpectrum& spectrum = states.Get<KeyCountsState>(2).spectrum;
    if (const std::int64_t repeated = spectrum.Rows() - spectrum.UniqueKeys(); repeated > 0)
      counted.error = TellRepeatedKeys(key, "the source", repeated);
    if (needs_every_row && other.rows > counted.checked) {
      counted.remark =
          fmt::format("{} has {}", name, Counted(other.rows - counted.checked, "more row"));
      counted.remark_fails = true;
    }
    return counted;
  };
  return RowPlan{{.measures = {CountWhere(), lookup, key_counts}, .compute = tally, .failures = 1},
                 std::move(shown)};
}

}  // namespace fireline
