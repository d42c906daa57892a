#include "engines/sql/sql_dataset.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "engines/sql/aggregates.h"
#include "engines/sql/embedded_query.h"
#include "engines/sql/examples_query.h"
#include "engines/sql/known_keys.h"
#include "engines/sql/own_queries.h"
#include "engines/sql/rows/cluster_folder.h"
#include "engines/sql/rows/sql_rows.h"
#include "engines/sql/shared_scan.h"
#include "engines/sql/whole_histograms.h"
#include "expr/logic.h"
#include "metrics/operands.h"

namespace fireline {
namespace {

/// The session as the measures' queries see it: for a dry run, or with no cell in an error.
class MeasuringSession final : public SqlSession {
 public:
  MeasuringSession(SqlSession& server, const SqlOptions& options)
      : server_(server), options_(options) {}

  [[nodiscard]] SessionSettings settings() const override { return server_.settings(); }
  Result<std::vector<ResultColumn>> Describe(const std::string& query) override {
    return server_.Describe(query);
  }

  Status Run(const std::string& sql, const ResultSink& sink) override {
    if (options_.dry_run != nullptr) {
      options_.dry_run->push_back(sql);
      return {};
    }
    return WithoutCells(server_.Run(sql, sink));
  }

  void ExpectManyAggregates(bool many) override {
    if (options_.dry_run == nullptr) server_.ExpectManyAggregates(many);
  }

  Result<std::vector<std::string>> InputFiles(const std::string& query) override {
    return server_.InputFiles(query);
  }

  Status WriteParquet(const std::string& query, const std::string& folder, bool replace) override {
    return WithoutCells(server_.WriteParquet(query, folder, replace));
  }

 private:
  [[nodiscard]] Status WithoutCells(Status ran) const {
    if (ran || options_.show_cells || ran.error().kind != ErrorKind::kEvaluation) return ran;
    const std::string& message = ran.error().message;
    return DetailsLeftOut(message.substr(0, message.find_first_of(": ")));
  }

  SqlSession& server_;
  const SqlOptions& options_;
};

/// Other measures with examples have a state only for the groups in which some row fails.
bool HasFailures(const State& state) {
  if (const auto* keys = std::get_if<KeyCountsState>(&state))
    return keys->spectrum.UniqueKeys() < keys->spectrum.Rows();
  return true;
}

class SqlDataset final : public Dataset {
 public:
  SqlDataset(SqlSession& session, Relation relation, SqlOptions options)
      : relation_(std::move(relation)),
        options_(std::move(options)),
        session_(session, options_),
        known_keys_(session, options_.show_cells, options_.dry_run != nullptr, options_.stop) {}

  [[nodiscard]] const Schema& schema() const override { return relation_.schema; }
  [[nodiscard]] bool KnowsMoreFunctions() const override { return relation_.IsSpark(); }

  Result<Answers> Ask(std::span<const Measure> asked, const ExprPtr& where) override {
    if (const auto from = relation_.FromWhere(where); !from)
      return EvaluationError("--where: {}", from.error().message);
    Answers answers(asked.size());
    FIRELINE_TRY(AnswerInSharedScans(session_, relation_, asked, where, answers));
    FIRELINE_TRY(AnswerWholeHistograms(session_, relation_, asked, where, answers));
    ExamplesQuery examples(relation_, where);
    for (std::size_t i = 0; i < asked.size(); ++i) {
      const Status answered = AnswerAlone(i, asked[i], where, answers[i], examples);
      if (!answered && answered.error().kind != ErrorKind::kEvaluation)
        return std::unexpected(answered.error());
      if (!answered) answers[i] = std::unexpected(answered.error());
    }
    FIRELINE_TRY(examples.Run(session_, answers, relation_.findings.notes));
    return answers;
  }

  [[nodiscard]] std::optional<std::string> FailingRowsQuery(const Measure& failures) override {
    const auto query = [&]() -> Result<std::string> {
      if (failures.kind == Measure::Kind::kCount)
        return "SELECT * " + FIRELINE_TRY(relation_.FromWhere(failures.filter));
      if (failures.kind != Measure::Kind::kLookup) {
        const KeySet set = FIRELINE_TRY(KeySet::Of(failures, relation_, nullptr));
        const bool is_of_keys = failures.kind == Measure::Kind::kKeyCounts;
        return (is_of_keys ? set.Repeated() : set).WholeRows(relation_);
      }
      const PreparedLookup lookup = FIRELINE_TRY(known_keys_.Prepare(failures, relation_));
      const std::vector<ExprPtr>& keys = lookup.measure.args;
      const ExprPtr filter = failures.filter ? failures.filter : Literal(Value::Boolean(true));
      const bool null_safe =
          keys.size() > 1 || keys[0]->type.IsFloating() ||
          !std::ranges::contains(Conjuncts(filter),
                                 Fingerprint(AnyPresent(failures.args, schema())), Fingerprint);
      return FIRELINE_TRY(KeySet::Of(lookup.measure, relation_, failures.filter ? nullptr : filter))
          .RowsWithUnmatchedKeys(lookup.known, null_safe);
    };
    // Keys that are sent inline are another source's cells.
    if (!options_.show_cells && !failures.reference.source.empty()) return std::nullopt;
    const Result<std::string> sql = query();
    return sql ? std::optional(*sql) : std::nullopt;
  }

  Status CheckFolder(const std::string& folder, bool overwrite) override {
    for (const std::string& query : custom_queries_)
      FIRELINE_TRY(CheckClusterFolder(session_, query, folder, overwrite));
    return CheckClusterFolder(session_, "SELECT * FROM " + relation_.from, folder, overwrite);
  }

  Result<std::unique_ptr<MarkedRows>> Mark(std::span<const Measure> marks) override {
    return MakeSqlRows(
        session_, FIRELINE_TRY(MarkRelation(session_, relation_, marks, known_keys_)), options_);
  }

  [[nodiscard]] SourceFindings Findings() const override {
    SourceFindings findings = relation_.findings;
    findings.notes.append_range(known_keys_.notes());
    return findings;
  }

 private:
  /// Runs the measure's own query if it needs one, and asks for its examples if it has any.
  Status AnswerAlone(std::size_t index, const Measure& measure, const ExprPtr& where,
                     Result<GroupedStates>& answer, ExamplesQuery& examples) {
    PreparedLookup prepared{measure};
    if (measure.kind == Measure::Kind::kLookup)
      prepared = FIRELINE_TRY(known_keys_.Prepare(measure, relation_));
    if (!CanShareQuery(measure, relation_.settings.dialect) && !IsWholeHistogram(measure)) {
      const OwnQuery query = FIRELINE_TRY(QueryFor(prepared, where));
      answer = query.decode(FIRELINE_TRY(FetchAll(session_, query.sql)));
      if (measure.kind == Measure::Kind::kQuery) custom_queries_.push_back(query.sql);
      if (query.has_examples) return {};
    }
    if (!answer || measure.examples == 0) return {};
    bool has_failures = options_.dry_run != nullptr;
    std::int64_t sampled_rows = 0;
    for (auto& [group, state] : *answer) {
      has_failures = has_failures || HasFailures(state);
      if (measure.kind != Measure::Kind::kSample) continue;
      sampled_rows += std::get<CountState>(state).rows;
      state = EmptyState(measure);
    }
    return has_failures ? examples.Add(index, prepared.measure, prepared.known, sampled_rows)
                        : Status{};
  }

  [[nodiscard]] Result<OwnQuery> QueryFor(const PreparedLookup& prepared,
                                          const ExprPtr& where) const {
    const Measure& measure = prepared.measure;
    if (measure.kind != Measure::Kind::kQuery)
      return OwnQueryFor(measure, relation_, where, prepared.known);
    return CustomQuery(FIRELINE_TRY(EmbedQuery(measure.sql, relation_.settings.dialect,
                                               options_.parameters, options_.now)),
                       relation_, where);
  }

  Relation relation_;
  SqlOptions options_;
  MeasuringSession session_;
  KnownKeys known_keys_;
  std::vector<std::string> custom_queries_;  ///< Those that have run; they may read other tables.
};

}  // namespace

std::unique_ptr<Dataset> MakeSqlDataset(SqlSession& session, Relation relation,
                                        SqlOptions options) {
  return std::make_unique<SqlDataset>(session, std::move(relation), std::move(options));
}

}  // namespace fireline
