#include "engines/lookup_keys.h"

#include "core/error.h"
#include "core/text.h"
#include "metrics/operands.h"

namespace fireline {
namespace {

Result<Type> KeyType(const Type& own, const Type& other, const std::string& name) {
  if (const std::optional<Type> wider = WiderType(own, other)) return *wider;
  if (own.id() == TypeId::kString || other.id() == TypeId::kString) return TypeId::kString;
  return EvaluationError("column {} is of type {}, which cannot match {}", Quoted(name),
                         other.ToString(), own.ToString());
}

Result<ExprPtr> AsKeyType(const ExprPtr& key, const Type& type, const Schema& schema) {
  if (key->type == type) return key;
  return Bind(Cast(key, type), {schema});
}

}  // namespace

Result<LookupKeys> MatchLookupKeys(const Measure& lookup, const Schema& own, const Schema& other) {
  LookupKeys keys{lookup};
  for (std::size_t i = 0; i < lookup.args.size(); ++i) {
    const std::string& name = lookup.reference.columns[i];
    const ExprPtr key = FIRELINE_TRY(BindOperand(name, Accepts::kFlat, "references", {other}));
    const Type type = FIRELINE_TRY(KeyType(lookup.args[i]->type, key->type, name));
    keys.own.args[i] = FIRELINE_TRY(AsKeyType(lookup.args[i], type, own));
    keys.other.push_back(FIRELINE_TRY(AsKeyType(key, type, other)));
  }
  return keys;
}

}  // namespace fireline
