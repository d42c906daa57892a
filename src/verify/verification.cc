#include "verify/verification.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/error.h"
#include "rules/quoted_columns.h"
#include "rules/rule_ids.h"
#include "rules/selection.h"
#include "verify/attempts.h"
#include "verify/metric_list.h"
#include "verify/no_rows.h"
#include "verify/rule_run.h"

namespace fireline {
namespace {

/// One try at a suite under one schema, which the dataset may revise as it reads.
class Attempt {
 public:
  Attempt(const Suite& suite, Dataset& dataset, const VerificationOptions& options)
      : suite_(suite),
        dataset_(dataset),
        options_(options),
        schema_(dataset.schema()),
        context_{{schema_, options.now, dataset.KnowsMoreFunctions()},
                 options.examples,
                 {options.history, options.at},
                 options.others,
                 options.where != nullptr || options.is_slice},
        rules_(SelectRules(suite, schema_)) {}

  /// No report if the schema was revised.
  Result<std::optional<Report>> Run() {
    const Result<ExprPtr> where_bound = BindWhere(options_.where, context_.bind);
    where_ = where_bound.value_or(nullptr);
    for (const auto& [rule, error] : rules_) runs_.emplace_back(rule, error, context_);
    FIRELINE_TRY(CheckRefusals());
    const bool doubts_schema =
        !where_bound || InspectsTypes(suite_) || std::ranges::any_of(runs_, &RuleRun::broken);
    if (doubts_schema) dataset_.LookForMoreColumns();
    if (Revised()) return std::nullopt;
    // Only types that were guessed, or a lack of any columns, can still excuse the filter.
    if (!where_bound && !dataset_.Findings().read && !schema_.columns.empty())
      return std::unexpected(where_bound.error());
    const std::optional<std::string> misfit_in_where =
        FIRELINE_TRY(FindMisfitsInWhere(dataset_, where_, schema_, options_.examples > 0));

    MeasureSet measures;
    const Question size({{CountWhere()}}, nullptr, {}, measures);
    SurveyTypes(doubts_schema || options_.settles_types, measures);
    const Answers answers = FIRELINE_TRY(RunRound(std::move(measures)));
    if (Revised()) return std::nullopt;
    const std::int64_t rows = FIRELINE_TRY(RowsCounted(size, answers, where_));
    if (rows == 0 && schema_.columns.empty()) {
      JudgeWithoutColumns();
    } else {
      FIRELINE_TRY(where_bound);
    }
    while (!std::ranges::all_of(runs_, &RuleRun::done)) {
      FIRELINE_TRY(RunRound({}));
      if (Revised()) return std::nullopt;
    }
    FIRELINE_TRY(CheckRefusals());
    for (RuleRun& run : runs_) {
      if (misfit_in_where) run.FailForMisfit(*misfit_in_where);
      run.AddFailingRowsQuery(dataset_, where_);
    }
    return Assemble(rows);
  }

 private:
  [[nodiscard]] bool Revised() const { return dataset_.schema() != schema_; }

  [[nodiscard]] Status CheckRefusals() const {
    for (const RuleRun& run : runs_) {
      if (run.refusal())
        return Fail(ErrorKind::kRefused, "{}: {}", run.result().name, run.refusal()->message);
    }
    return {};
  }

  /// An inferred type is only sure once its column has been read. A rule that did not bind, or
  /// that took a column for all null, may not have it read.
  void SurveyTypes(bool every_column, MeasureSet& measures) const {
    if (!dataset_.Findings().read) return;
    for (std::size_t column = 0; column < schema_.columns.size(); ++column) {
      if (!every_column && schema_.columns[column].type.id() != TypeId::kNull) continue;
      measures.Add(CountWhere(IsPresent(ColumnOf(schema_, column, CellView::kTyped), schema_)));
    }
  }

  /// A file of no bytes cannot name its columns, so each rule may have the ones that it names.
  void JudgeWithoutColumns() {
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (runs_[i].broken()) runs_[i] = JudgeOnNoRows(rules_[i].rule, context_);
    }
  }

  Result<Answers> RunRound(MeasureSet measures) {
    for (RuleRun& run : runs_) run.Ask(measures);
    Answers answers;
    if (!measures.measures().empty())
      answers = FIRELINE_TRY(dataset_.Ask(measures.measures(), where_));
    if (Revised()) return answers;
    for (RuleRun& run : runs_) run.Receive(answers);
    return answers;
  }

  [[nodiscard]] Report Assemble(std::int64_t rows) const {
    SourceFindings findings = dataset_.Findings();
    Report report{.suite = suite_.name,
                  .rows = rows,
                  .read = std::move(findings.read),
                  .notes = std::move(findings.notes)};
    report.notes.append_range(suite_.notes);
    report.notes.append_range(NotesOnQuotedColumns(rules_, schema_));
    RuleIds ids;
    MetricList metrics(report.metrics);
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      RuleResult& result = report.results.emplace_back(runs_[i].Traced(context_.bind));
      result.id = ids.Next(rules_[i].rule);
      metrics.Add(runs_[i].metrics(), result);
    }
    if (findings.malformation) {
      const Outcome outcome{.status = Verdict::kFail,
                            .failing_rows = findings.malformation->rows,
                            .message = findings.malformation->message};
      report.results.push_back(
          {outcome, ids.Next({.key = "well_formed"}), "the source is well formed", "well_formed"});
    }
    const auto is_size = [](const SelectedRule& selected) {
      return std::ranges::contains(LeavesOf(selected.rule), "size", &Rule::key);
    };
    if (rows == 0 && !suite_.allow_empty && std::ranges::none_of(rules_, is_size)) {
      report.status = RunStatus::kWarn;
      report.notes.emplace_back(
          "there are no rows to check; if that is expected, set 'allow_empty: true' or add a size "
          "rule");
    }
    for (const RuleResult& result : report.results)
      report.status = std::max(report.status, StatusOf(result));
    return report;
  }

  const Suite& suite_;
  Dataset& dataset_;
  const VerificationOptions& options_;
  const Schema schema_;
  const RuleContext context_;
  const std::vector<SelectedRule> rules_;
  ExprPtr where_;
  std::vector<RuleRun> runs_;
};

}  // namespace

Result<Report> Verify(const Suite& suite, Dataset& dataset, const VerificationOptions& options) {
  return UntilTypesSettle<Report>([&] { return Attempt(suite, dataset, options).Run(); });
}

Result<Schema> SettledSchema(Dataset& dataset, const VerificationOptions& options) {
  if (dataset.Findings().read)
    FIRELINE_TRY(
        Verify({.entries = {Rule{.key = "schema", .body = SchemaRule{}}}}, dataset, options));
  return dataset.schema();
}

}  // namespace fireline
