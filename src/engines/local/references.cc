#include "engines/local/references.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/binder.h"
#include "metrics/operands.h"

namespace fireline {
namespace {

/// The type in which two keys are compared: as text if either is text, so `007` is not 7.
Result<Type> KeyType(const Type& own, const Type& other, const std::string& name) {
  const std::optional<Type> wider = WiderType(own, other);
  if (wider) return *wider;
  if (own.id() == TypeId::kString || other.id() == TypeId::kString) return TypeId::kString;
  return EvaluationError("column {} is of type {}, which cannot match {}", Quoted(name),
                         other.ToString(), own.ToString());
}

Result<ExprPtr> AsKeyType(const ExprPtr& key, const Type& type, const Schema& schema) {
  if (key->type == type) return key;
  return Bind(Cast(key, type), {schema});
}

Result<ScanTask> ReadReference(const Measure& lookup, const Schema& schema, LocalSource& other) {
  ScanTask task{lookup};
  ScanTask keys{{.kind = Measure::Kind::kKeyCounts}};
  const Schema bound_to = other.schema();
  for (std::size_t i = 0; i < lookup.args.size(); ++i) {
    const std::string& name = lookup.reference.columns[i];
    const ExprPtr key = FIRELINE_TRY(BindOperand(name, Accepts::kFlat, "references", {bound_to}));
    const Type type = FIRELINE_TRY(KeyType(lookup.args[i]->type, key->type, name));
    task.measure.args[i] = FIRELINE_TRY(AsKeyType(lookup.args[i], type, schema));
    keys.measure.args.push_back(FIRELINE_TRY(AsKeyType(key, type, bound_to)));
  }
  const Answers answers = FIRELINE_TRY(RunScan(*other.table, {&keys, 1}, other.scan));
  if (other.schema() != bound_to) return ReadReference(lookup, schema, other);
  if (const auto malformation = other.table->Findings().malformation)
    return EvaluationError("{}", malformation->message);
  if (!answers[0]) return std::unexpected(answers[0].error());
  const auto known = std::make_shared<const KeyIndex>(
      answers[0]->empty() ? KeyIndex{}
                          : std::get<KeyCountsState>(answers[0]->begin()->second).KeysWithCount(1));
  task.make_accumulator = [known, examples = lookup.examples](const Group&) {
    return MakeLookup(*known, examples);
  };
  return task;
}

}  // namespace

Result<ScanTask> LookupTask(const Measure& lookup, const Schema& schema,
                            const LocalOptions& options, std::vector<std::string>& notes) {
  const Reference& reference = lookup.reference;
  if (reference.source.empty()) {
    return EvaluationError("the local engine has no table {}; give references a 'source'",
                           Quoted(reference.table));
  }
  LocalOptions reading{.table = options.table};
  reading.table.read = reference.read;
  Result<LocalSource> other = LocalSource::Open(reference.source, reading);
  if (!other) return EvaluationError("{}", other.error().message);
  Result<ScanTask> task = ReadReference(lookup, schema, *other);
  if (!task) return EvaluationError("in {}: {}", reference.source, task.error().message);
  for (const std::string& note : other->table->Findings().notes) {
    const std::string placed = fmt::format("{}: {}", reference.source, note);
    if (!std::ranges::contains(notes, placed)) notes.push_back(placed);
  }
  return task;
}

}  // namespace fireline
