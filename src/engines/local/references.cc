#include "engines/local/references.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "engines/lookup_keys.h"

namespace fireline {
namespace {

Result<ReferenceKeys> ScanKeys(const Measure& lookup, const Schema& schema, Measure::Kind kind,
                               LocalSource& other) {
  const Schema bound_to = other.schema();
  const LookupKeys keys = FIRELINE_TRY(MatchLookupKeys(lookup, schema, bound_to));
  const ScanTask task{{kind, keys.other}};
  Answers answers = FIRELINE_TRY(RunScan(*other.table, {&task, 1}, other.scan));
  if (other.schema() != bound_to) return ScanKeys(lookup, schema, kind, other);
  if (const auto malformation = other.table->Findings().malformation)
    return EvaluationError("{}", malformation->message);
  if (!answers[0]) return std::unexpected(answers[0].error());
  GroupedStates& states = *answers[0];
  return ReferenceKeys{
      keys.own, states.empty() ? EmptyState(task.measure) : std::move(states.begin()->second)};
}

}  // namespace

Result<ReferenceKeys> ReadReference(const Measure& lookup, const Schema& schema, Measure::Kind kind,
                                    TableOptions options, const std::stop_token& stop,
                                    std::vector<std::string>& notes) {
  const std::string& source = lookup.reference.source;
  options.read = lookup.reference.read;
  Result<LocalSource> other =
      LocalSource::Open(source, {.table = std::move(options), .stop = stop});
  if (!other && other.error().kind == ErrorKind::kStopped) return std::unexpected(other.error());
  if (!other) return EvaluationError("{}", other.error().message);
  Result<ReferenceKeys> keys = ScanKeys(lookup, schema, kind, *other);
  if (!keys && keys.error().kind == ErrorKind::kStopped) return keys;
  if (!keys) return EvaluationError("in {}: {}", source, keys.error().message);
  other->notes.append_range(other->table->Findings().notes);
  for (const std::string& note : other->notes) {
    const std::string placed = fmt::format("{}: {}", source, note);
    if (!std::ranges::contains(notes, placed)) notes.push_back(placed);
  }
  return keys;
}

Result<ScanTask> LookupTask(const Measure& lookup, const Schema& schema,
                            const TableOptions& options, const std::stop_token& stop,
                            std::vector<std::string>& notes) {
  if (lookup.reference.source.empty()) {
    return EvaluationError(
        "the local engine has no table {}; give the rule a 'source', or name its files with "
        "--reference",
        Quoted(lookup.reference.table));
  }
  const ReferenceKeys read =
      FIRELINE_TRY(ReadReference(lookup, schema, Measure::Kind::kKeyCounts, options, stop, notes));
  const auto known =
      std::make_shared<const KeyIndex>(std::get<KeyCountsState>(read.keys).KeysWithCount(1));
  return ScanTask{read.lookup, [known, examples = lookup.examples](const Group&) {
                    return MakeLookup(*known, examples);
                  }};
}

}  // namespace fireline
