#include "cli/records_verbs.h"

#include <algorithm>
#include <map>

#include "core/text.h"

namespace fireline::cli {
namespace {

using NarrowedQuery = Status (*)(const records::StoredRecords&, bool, records::Answer&);

RecordsVerb QueryVerb(std::string_view name, std::string_view summary, NarrowedQuery query,
                      bool narrowed, std::vector<std::string_view> flags) {
  flags.insert(flags.end(), {"--limit", "--id-message"});
  return {name, summary, std::move(flags),
          [=](const records::StoredRecords& stored, records::Answer& answer) {
            return query(stored, narrowed, answer);
          }};
}

RecordsVerb ViewVerb(std::string_view name, std::string_view summary, records::View view,
                     std::vector<std::string_view> flags = {}) {
  flags.insert(flags.end(), {"--limit", "--to", "--overwrite"});
  return {name, summary, std::move(flags),
          [=](const records::StoredRecords& stored, records::Answer& answer) {
            return ListView(stored, view, answer);
          },
          view};
}

std::string WithoutPunctuation(std::string_view word) {
  return ReplaceAll(ReplaceAll(AsciiLower(word), "-", ""), "_", "");
}

}  // namespace

std::span<const RecordsVerb> RecordsVerbs() {
  using namespace records;
  const std::vector<std::string_view> locating = {"--class", "--filter", "--group-by"};
  static const std::vector<RecordsVerb> verbs = {
      {"problems",
       "The top problems, each with an example; the default",
       {"--limit", "--id-message", "--class", "--filter"},
       ListProblems},
      QueryVerb("issues", "Each issue, beside its record", ListIssues, false, {}),
      QueryVerb("issue-counts", "Issues by category and id", CountIssues, false, {"--samples"}),
      QueryVerb("message-counts", "Issues by message", CountMessages, false, {"--samples"}),
      QueryVerb("error-issues", "Each issue of the error records", ListIssues, true, {}),
      QueryVerb("error-issue-counts", "Those by category and id", CountIssues, true, {"--samples"}),
      QueryVerb("error-message-counts", "Those by message", CountMessages, true, {"--samples"}),
      QueryVerb("error-details", "Where each record's error was raised", ListErrorDetails, false,
                locating),
      QueryVerb("error-detail-counts", "Errors by that place", CountErrorDetails, false, locating),
      QueryVerb("unknown-error-details", "Where each error without an id was raised",
                ListErrorDetails, true, locating),
      QueryVerb("unknown-error-detail-counts", "Those by that place", CountErrorDetails, true,
                locating),
      ViewVerb("records", "Whole records, folded back if SOURCE holds issues", View::kRecords),
      ViewVerb("error-records", "Whole error records", View::kErrorRecords),
      ViewVerb("data", "The payloads of the other records", View::kData, {"--with"}),
      ViewVerb("inputs", "The sources of the error records, to try again", View::kFailedInputs,
               {"--with"}),
      {"counters", "The job's counters, from its output", {"--inputs"}},
      {"check",
       "Hold the counters to three limits",
       {"--inputs", "--min-inputs", "--max-error-rate", "--max-skipped-rate"}},
  };
  return verbs;
}

const RecordsVerb* FindRecordsVerb(std::string_view word) {
  static const std::map<std::string, std::string> aliases = {
      {"allissues", "issues"}, {"recorddata", "data"}, {"checkdataquality", "check"}};
  std::string name = WithoutPunctuation(word);
  if (const auto alias = aliases.find(name); alias != aliases.end()) name = alias->second;
  const std::span<const RecordsVerb> verbs = RecordsVerbs();
  const auto found = std::ranges::find(
      verbs, name, [](const RecordsVerb& verb) { return WithoutPunctuation(verb.name); });
  return found == verbs.end() ? nullptr : &*found;
}

}  // namespace fireline::cli
