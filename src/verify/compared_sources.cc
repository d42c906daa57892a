#include "verify/compared_sources.h"

#include <filesystem>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/embedded_query.h"
#include "engines/sql/source/sources.h"
#include "engines/sql/sql_dataset.h"
#include "verify/verification.h"

namespace fireline {
namespace {

void CollectReferences(Rule& rule, std::vector<Reference*>& found) {
  if (auto* row_rule = std::get_if<RowRule>(&rule.body)) {
    if (auto* test = std::get_if<ReferenceTest>(&row_rule->test)) found.push_back(&test->reference);
    if (auto* test = std::get_if<DatasetMatchTest>(&row_rule->test))
      found.push_back(&test->reference);
  } else if (auto* ratio = std::get_if<RatioRule>(&rule.body)) {
    for (RatioRule::Side* side : {&ratio->numerator, &ratio->denominator}) {
      if (side->other) found.push_back(&*side->other);
    }
  } else if (auto* schemas = std::get_if<SchemaMatchRule>(&rule.body)) {
    found.push_back(&schemas->other);
  } else if (auto* composite = std::get_if<CompositeRule>(&rule.body)) {
    for (Rule& part : composite->parts) CollectReferences(part, found);
  }
}

template <class T>
Result<T> InOtherSource(const Reference& other, Result<T> result) {
  if (result) return result;
  return EvaluationError("in {}: {}", other.source.empty() ? other.table : other.source,
                         result.error().message);
}

}  // namespace

std::vector<Reference*> ReferencesOf(Suite& suite) {
  std::vector<Reference*> references;
  for (auto& entry : suite.entries) {
    Rule* rule = std::get_if<Rule>(&entry);
    for (Rule& each : rule != nullptr ? std::span(rule, 1) : std::get<EachBlock>(entry).rules)
      CollectReferences(each, references);
  }
  return references;
}

std::vector<std::string> ResolveReferences(Suite& suite, const CheckOptions& options,
                                           bool on_server) {
  auto unused = options.references;
  for (Reference* reference : ReferencesOf(suite)) {
    const auto named = options.references.find(reference->table);
    if (named == options.references.end()) continue;
    unused.erase(named->first);
    const std::string& place = named->second;
    std::error_code absent;
    const bool is_files = !on_server || place.contains('/') ||
                          (place.contains('*') && IsPath(place)) ||
                          std::filesystem::is_regular_file(place, absent);
    reference->source = is_files ? place : "";
    reference->table = is_files ? "" : place;
  }
  std::vector<std::string> notes;
  notes.reserve(unused.size());
  for (const auto& [name, place] : unused)
    notes.push_back(
        fmt::format("--reference {} was not used: no rule names that table", Quoted(name)));
  return notes;
}

bool ComparedSources::IsOnServer(const Reference& other) const {
  return source_.session && (other.source.empty() || other.source.contains("://"));
}

Result<std::unique_ptr<Dataset>> ComparedSources::Open(const Reference& other) const {
  if (IsOnServer(other)) {
    SqlSession& session = *source_.session;
    Relation relation = FIRELINE_TRY(
        other.source.empty()
            ? Relation::Describe(
                  session, FIRELINE_TRY(TableNameSql(other.table, session.settings().dialect)))
            : DescribePath(session, other.source, other.read));
    return MakeSqlDataset(session, std::move(relation),
                          {{}, source_.now, use_.shows_cells, use_.dry_run});
  }
  if (other.source.empty())
    return EvaluationError("the local engine has no tables; name its files with --reference");
  const SourceOptions files{.source = other.source,
                            .threads = options_.threads,
                            .memory = options_.memory,
                            .use_footers = options_.use_footers,
                            .stop = options_.stop};
  return std::move(FIRELINE_TRY(OpenSource(files, {other.read, use_.shows_cells})).dataset);
}

Result<Schema> ComparedSources::SchemaOf(const Reference& other) const {
  const auto describe = [](const auto& dataset) { return SettledSchema(*dataset); };
  return InOtherSource(other, Open(other).and_then(describe));
}

Result<OtherMeasurement> ComparedSources::MetricOf(const Reference& other, const Analyzer& analyzer,
                                                   const std::vector<std::string>& columns) const {
  const auto measure = [&]() -> Result<OtherMeasurement> {
    const std::unique_ptr<Dataset> dataset = FIRELINE_TRY(Open(other));
    const Rule rule{std::string(analyzer.key), columns, MetricRule{&analyzer}};
    const Report report =
        FIRELINE_TRY(Verify({.entries = {rule}}, *dataset,
                            {.now = source_.now, .examples = use_.shows_cells ? 1U : 0U}));
    for (const RuleResult& result : report.results) {
      if (result.status != Verdict::kPass) return EvaluationError("{}", result.message);
    }
    return OtherMeasurement{report.rows, report.results.front().value};
  };
  return InOtherSource(other, measure());
}

}  // namespace fireline
