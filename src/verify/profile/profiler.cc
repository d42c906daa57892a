#include "verify/profile/profiler.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "verify/attempts.h"
#include "verify/profile/column_question.h"

namespace fireline {
namespace {

std::vector<ValueCount> MostCommonFirst(const ValueCountsState& counts) {
  // By value, since a server may count -0.0 apart from 0.0.
  std::map<Value, std::int64_t> by_value;
  for (std::size_t bin = 0; bin < counts.bins(); ++bin)
    by_value[counts.Tuple(bin)[0]] += static_cast<std::int64_t>(counts.Count(bin));
  std::vector<ValueCount> histogram;
  histogram.reserve(by_value.size());
  for (const auto& [value, count] : by_value) histogram.push_back({value, count});
  std::ranges::stable_sort(histogram, std::greater{}, &ValueCount::count);
  return histogram;
}

/// One try at a profile under one schema, which the dataset may revise as it reads.
class ProfileAttempt {
 public:
  ProfileAttempt(const Source& source, const ProfileOptions& options)
      : source_(source),
        dataset_(*source.dataset),
        options_(options),
        schema_(dataset_.schema()),
        context_{schema_, source.now, dataset_.KnowsMoreFunctions()},
        profile_{.source = source.name, .engine = source.engine} {}

  /// No profile if the schema was revised.
  Result<std::optional<Profile>> Run() {
    const Result<ExprPtr> where_bound = BindWhere(source_.where, context_);
    where_ = where_bound.value_or(nullptr);
    if (!where_bound) dataset_.LookForMoreColumns();
    // A filter may fail to bind only because a text file's types were guessed wrong.
    if (!Revised() && (where_bound || dataset_.Findings().read)) FIRELINE_TRY(MeasureColumns());
    if (Revised()) return std::nullopt;
    FIRELINE_TRY(where_bound);
    if (options_.show_cells) FIRELINE_TRY(CountValues());
    const std::optional<std::string> misfit =
        FIRELINE_TRY(FindMisfitsInWhere(dataset_, where_, schema_, options_.show_cells));
    if (misfit) profile_.notes.push_back("--where took a cell for null: " + *misfit);
    if (Revised()) return std::nullopt;

    const SourceFindings findings = dataset_.Findings();
    profile_.notes.insert_range(profile_.notes.begin(), findings.notes);
    if (findings.malformation)
      profile_.notes.push_back("the source is not well formed: " + findings.malformation->message);
    return std::move(profile_);
  }

 private:
  [[nodiscard]] bool Revised() const { return dataset_.schema() != schema_; }

  Status MeasureColumns() {
    MeasureSet measures;
    const Question size({{CountWhere()}}, nullptr, {}, measures);
    std::vector<ColumnQuestion> questions;
    questions.reserve(schema_.columns.size());
    for (std::size_t column = 0; column < schema_.columns.size(); ++column)
      questions.emplace_back(column, context_, measures);
    const Answers answers = FIRELINE_TRY(dataset_.Ask(measures.measures(), where_));
    if (Revised()) return {};
    profile_.rows = FIRELINE_TRY(RowsCounted(size, answers, where_));
    for (const ColumnQuestion& question : questions)
      profile_.columns.push_back(question.Read(answers, profile_.notes));
    return {};
  }

  Status CountValues() {
    std::vector<Measure> measures;
    std::vector<ColumnProfile*> counted;
    for (std::size_t i = 0; i < profile_.columns.size(); ++i) {
      ColumnProfile& column = profile_.columns[i];
      const std::int64_t distinct = column.approx_distinct.value_or(0);
      if (distinct == 0 || std::cmp_greater(distinct, options_.histogram_limit)) continue;
      measures.push_back({Measure::Kind::kValueCounts, {NaturalView(schema_, i)}});
      counted.push_back(&column);
    }
    if (measures.empty()) return {};
    const Answers answers = FIRELINE_TRY(dataset_.Ask(measures, where_));
    for (std::size_t i = 0; i < counted.size(); ++i) {
      if (!answers[i]) {
        profile_.notes.push_back(fmt::format("the values of column {} could not be counted: {}",
                                             Quoted(counted[i]->name), answers[i].error().message));
      } else if (!answers[i]->empty()) {
        counted[i]->histogram = MostCommonFirst(std::get<ValueCountsState>(answers[i]->at({})));
      }
    }
    return {};
  }

  const Source& source_;
  Dataset& dataset_;
  const ProfileOptions& options_;
  const Schema schema_;
  const BindContext context_;
  ExprPtr where_;
  Profile profile_;
};

}  // namespace

Result<Profile> ProfileOf(const Source& source, const ProfileOptions& options) {
  return UntilTypesSettle<Profile>([&] { return ProfileAttempt(source, options).Run(); });
}

Result<Profile> ProfileSource(const ProfileOptions& options) {
  return ProfileOf(FIRELINE_TRY(OpenSource(options, {.shows_cells = options.show_cells})), options);
}

}  // namespace fireline
