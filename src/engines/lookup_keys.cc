#include "engines/lookup_keys.h"

#include "core/error.h"
#include "core/text.h"
#include "metrics/operands.h"

namespace fireline {
namespace {

/// A stray word makes a column of a text file text, and JSON has times only as text. Their other
/// cells still match by value, so `1.50` is 1.5. Codes such as `007` do not.
Status SpellAlike(ExprPtr& text, const Schema& schema, ExprPtr& typed) {
  const ParsedCells* parsed = ParsedCellsOf(text, schema);
  if (parsed == nullptr || text->type.id() != TypeId::kString ||
      typed->type.id() == TypeId::kString || !(parsed->has_misfits || parsed->type.IsTemporal()))
    return {};
  std::optional<Type> common = WiderType(parsed->type, typed->type);
  // As doubles, two long ids could be one.
  if (!common || (common->IsFloating() && !typed->type.IsFloating())) return {};
  if (typed->type.id() == TypeId::kFloat) common = typed->type;  // No double is a float's 1.1.
  // The binder's own cast would give a cell as it was written.
  const auto spelt = [&](ExprPtr value) {
    if (value->type != *common) value = TypedCall("cast", {value}, *common);
    return TypedCall("cast", {value}, TypeId::kString);
  };
  ExprPtr alike = TypedCall("coalesce", {spelt(TypedViewOf(text, schema)), text}, TypeId::kString);
  if (common->IsNumeric()) {
    const ExprPtr is_code = Call("rlike", {text, Literal(Value::String("^[+-]?0[0-9]"))});
    alike = FIRELINE_TRY(Bind(Call("if", {is_code, text, alike}), {schema}));
  }
  text = alike;
  typed = spelt(typed);
  return {};
}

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
    ExprPtr& own_key = keys.own.args[i];
    ExprPtr key = FIRELINE_TRY(BindOperand(name, Accepts::kFlat, "references", {other}));
    FIRELINE_TRY(SpellAlike(own_key, own, key));
    FIRELINE_TRY(SpellAlike(key, other, own_key));
    const Type type = FIRELINE_TRY(KeyType(own_key->type, key->type, name));
    own_key = FIRELINE_TRY(AsKeyType(own_key, type, own));
    keys.other.push_back(FIRELINE_TRY(AsKeyType(key, type, other)));
  }
  return keys;
}

}  // namespace fireline
