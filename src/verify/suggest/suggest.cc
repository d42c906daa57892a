#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "formats/suite_loader.h"
#include "verify/profile/profiler.h"
#include "verify/suggest/candidate.h"
#include "verify/verification.h"

namespace fireline {
namespace {

struct Proposal {
  std::vector<Candidate> table;
  std::vector<std::pair<std::string, std::vector<Candidate>>> columns;
};

/// The profile must outlive it.
Proposal Propose(const Profile& profile, const Dataset& dataset) {
  const Schema& schema = dataset.schema();
  const SourceFindings findings = dataset.Findings();
  // A text file's types are only those of today's cells, so each column gets a rule for its own.
  Proposal proposal{TableCandidates(profile, !findings.read)};
  std::set<std::string> keys;
  for (std::size_t i = 0; i < profile.columns.size(); ++i) {
    const ColumnProfile& column = profile.columns[i];
    if (schema.Find(column.name) != i || !keys.insert(YamlText(column.name)).second) continue;
    SchemaColumn declared = schema.columns[i];
    // A rule on its values would stop the check.
    if (std::ranges::contains(findings.columns_in_doubt, column.name)) declared.parsed.reset();
    proposal.columns.emplace_back(column.name, ColumnCandidates(column, declared, profile.rows));
  }
  return proposal;
}

std::string Written(const Proposal& proposal, WrittenSuite suite) {
  for (const Candidate& candidate : proposal.table) suite.table.push_back(candidate.rule);
  for (const auto& [name, candidates] : proposal.columns) {
    if (!candidates.empty()) suite.columns.push_back({name});
    for (const Candidate& candidate : candidates)
      suite.columns.back().rules.push_back(candidate.rule);
  }
  return WriteSuite(suite);
}

/// Takes a result for each candidate from the front of `results`.
void KeepPassing(std::vector<Candidate>& candidates, std::span<const RuleResult>& results) {
  std::vector<Candidate> kept;
  std::set<std::string> topics;
  for (Candidate& candidate : candidates) {
    const RuleResult& result = results.front();
    results = results.subspan(1);
    if (result.status != Verdict::kPass) continue;
    if (!candidate.topic.empty() && !topics.insert(candidate.topic).second) continue;
    kept.push_back(candidate.settle && result.value ? candidate.settle(result.value->ToDouble())
                                                    : std::move(candidate));
  }
  candidates = std::move(kept);
}

/// Runs the candidates from their YAML, as `check` will, so no estimate is taken on trust.
Status PutOnTrial(Proposal& proposal, const Source& source) {
  const Suite suite =
      FIRELINE_TRY(LoadSuite("suggested.yaml", {}, [&](const std::string&) -> Result<std::string> {
        return Written(proposal, {});
      }));
  const Report report = FIRELINE_TRY(Verify(suite, *source.dataset, {source.where, source.now}));
  std::span<const RuleResult> results = report.results;
  KeepPassing(proposal.table, results);
  for (auto& [name, candidates] : proposal.columns) KeepPassing(candidates, results);
  return {};
}

/// The next file may not show its order of day and month or its decimal mark. So the suite keeps
/// this one's, unless that would change how any column is read.
ReadOptions WithSpellingFound(const ProfileOptions& options, const Source& source) {
  const std::optional<ReadOptions> found = source.dataset->Findings().read;
  if (!found) return options.read;
  ProfileOptions pinned = options;
  pinned.read.date_format = found->date_format;
  if (found->decimal == ',') pinned.read.decimal = ',';
  if (pinned.read.date_format == options.read.date_format &&
      pinned.read.decimal == options.read.decimal)
    return options.read;
  const Result<Source> again = OpenSource(pinned, {.shows_cells = options.show_cells});
  if (!again) return options.read;
  const Result<Schema> schema = SettledSchema(*again->dataset, {again->where, again->now});
  const auto typed_alike = [](const SchemaColumn& left, const SchemaColumn& right) {
    return left.type == right.type && left.TypedView() == right.TypedView();
  };
  const bool suits_all =
      schema && std::ranges::equal(schema->columns, source.dataset->schema().columns, typed_alike);
  return suits_all ? pinned.read : options.read;
}

/// `orders` for `lake/orders.csv.gz` and `lake/orders/*.parquet`; a table's own name.
std::string SuiteNameOf(const ProfileOptions& options) {
  if (options.engine != "local" && !options.source.contains('/')) return options.source;
  std::string name;
  for (const std::string part : std::filesystem::path(options.source)) {
    const std::string stem = part.substr(0, part.find('.'));
    if (!stem.empty() && stem.find_first_of("*?[=/") == std::string::npos) name = stem;
  }
  return name;
}

}  // namespace

Result<SuggestedSuite> SuggestSuite(const ProfileOptions& options) {
  const Source source = FIRELINE_TRY(OpenSource(options, {.shows_cells = options.show_cells}));
  const Profile profile = FIRELINE_TRY(ProfileOf(source, options));
  Proposal proposal = Propose(profile, *source.dataset);
  FIRELINE_TRY(PutOnTrial(proposal, source));

  WrittenSuite heading{.name = SuiteNameOf(options), .read = WithSpellingFound(options, source)};
  heading.comments = {
      fmt::format("Suggested from {} of {}{}.", Counted(profile.rows, "row"), profile.source,
                  options.where.empty() ? "" : " where " + options.where),
      "Each rule holds on those rows, and the comment above it says what was seen."};
  for (const std::string& note : profile.notes) heading.comments.push_back("Note: " + note);
  SuggestedSuite suite{Written(proposal, std::move(heading))};
  for (const Candidate& candidate : proposal.table) {
    if (candidate.deequ) suite.suggestions.push_back(*candidate.deequ);
  }
  for (const auto& [name, candidates] : proposal.columns) {
    for (const Candidate& candidate : candidates) {
      if (candidate.deequ) suite.suggestions.emplace_back(*candidate.deequ).column = name;
    }
  }
  return suite;
}

}  // namespace fireline
