#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/typing/coercion.h"
#include "expr/typing/functions.h"

namespace fireline {
namespace {

using enum TypeId;

Status RequireArray(PendingCall& call, std::size_t arg) {
  if (call.Is(arg, kNull)) call.Convert(arg, Type::Array(kNull));
  if (!call.Is(arg, kArray)) return call.Mismatch(arg, "an array");
  return {};
}

Result<Field> FindField(const PendingCall& call, const Type& record) {
  FIRELINE_TRY(call.Keyword(1));
  const std::string& name = call.args[1]->literal.string();
  const std::span<const Field> fields = record.children();
  auto field = std::ranges::find(fields, name, &Field::name);
  if (field == fields.end()) {
    field = std::ranges::find_if(fields,
                                 [&](const Field& f) { return EqualsIgnoreCase(f.name, name); });
  }
  if (field != fields.end()) return *field;
  std::vector<std::string_view> known;
  for (const Field& other : fields) known.push_back(other.name);
  return EvaluationError("{} has no field {}{}", Describe(*call.args[0]), Quoted(name),
                         DidYouMean(name, known));
}

/// A field of a struct, or of every struct in an array.
Result<ExprPtr> BindField(PendingCall& call) {
  const bool in_array = call.Is(0, kArray);
  const Field field =
      FIRELINE_TRY(FindField(call, in_array ? ElementType(call.TypeOf(0)) : call.TypeOf(0)));
  return TypedCall(".", {call.args[0], Literal(Value::String(field.name))},
                   in_array ? Type::Array(field.type) : field.type);
}

Result<ExprPtr> BindElement(PendingCall& call) {
  const Type collection = call.TypeOf(0);
  if (collection.id() == kMap && call.name == "element_at") {
    FIRELINE_TRY(call.Coerce(1, collection.children()[0].type));
    return call.Returning(collection.children()[1].type);
  }
  FIRELINE_TRY(RequireArray(call, 0));
  FIRELINE_TRY(call.Coerce(1, kInt));
  return call.Returning(ElementType(call.TypeOf(0)));
}

Result<ExprPtr> BindSubscript(PendingCall& call) {
  if (call.Is(0, kNull)) return Literal({});
  if (!call.TypeOf(0).IsNested()) {
    return EvaluationError("{} has no fields or elements", Describe(*call.args[0]));
  }
  if (call.Is(0, kMap)) return call.Rewrite("element_at(a, b)");
  const bool by_name =
      call.Is(0, kStruct) || (ElementType(call.TypeOf(0)).id() == kStruct && call.Is(1, kString));
  return by_name ? BindField(call) : call.Rewrite("get(a, b)");
}

Result<ExprPtr> BindSize(PendingCall& call) {
  if (!call.Is(0, kMap)) FIRELINE_TRY(RequireArray(call, 0));
  return call.Returning(kInt);
}

Result<ExprPtr> BindArray(PendingCall& call) {
  return call.Returning(Type::Array(FIRELINE_TRY(call.Unify(call.Positions()))));
}

Result<ExprPtr> BindMap(PendingCall& call) {
  if (call.args.size() % 2 != 0) return EvaluationError("'map' needs a value for each key");
  Type key = FIRELINE_TRY(call.Unify(call.Positions(0, 2)));
  Type value = FIRELINE_TRY(call.Unify(call.Positions(1, 2)));
  return call.Returning(Type::Map(std::move(key), std::move(value)));
}

Result<ExprPtr> BindStruct(PendingCall& call) {
  std::vector<Field> fields;
  for (const ExprPtr& arg : call.args) {
    const bool is_column = arg->kind == Expr::Kind::kColumn;
    fields.push_back({is_column ? arg->name : fmt::format("col{}", fields.size() + 1), arg->type});
  }
  return call.Returning(Type::Struct(std::move(fields)));
}

Result<ExprPtr> BindNamedStruct(PendingCall& call) {
  if (call.args.size() % 2 != 0)
    return EvaluationError("'named_struct' needs a value for each name");
  std::vector<Field> fields;
  std::vector<ExprPtr> values;
  for (const std::size_t name : call.Positions(0, 2)) {
    FIRELINE_TRY(call.Keyword(name));
    fields.push_back({call.args[name]->literal.string(), call.TypeOf(name + 1)});
    values.push_back(call.args[name + 1]);
  }
  return TypedCall("struct", std::move(values), Type::Struct(std::move(fields)));
}

Result<ExprPtr> BindMapSide(PendingCall& call) {
  if (call.Is(0, kNull)) call.Convert(0, Type::Map(kNull, kNull));
  if (!call.Is(0, kMap)) return call.Mismatch(0, "a map");
  return call.Returning(
      Type::Array(call.TypeOf(0).children()[call.name == "map_keys" ? 0 : 1].type));
}

/// For the functions of an array and a value to look for in it.
Result<ExprPtr> BindArraySearch(PendingCall& call) {
  FIRELINE_TRY(RequireArray(call, 0));
  const Type element = ElementType(call.TypeOf(0));
  call.ChooseView(1, element);
  const std::optional<Type> type = WiderType(element, call.TypeOf(1));
  const bool mixes_text = (element.id() == kString) != call.Is(1, kString);
  if (!type || (mixes_text && element.id() != kNull && !call.Is(1, kNull))) {
    return call.Incompatible(0, 1);
  }
  call.Convert(0, Type::Array(*type));
  call.Convert(1, *type);
  if (call.name == "array_remove") return call.Returning(Type::Array(*type));
  return call.Returning(call.name == "array_contains" ? kBoolean : kBigint);
}

/// For the functions of arrays that all have one type.
Result<ExprPtr> BindArrays(PendingCall& call) {
  for (const std::size_t arg : call.Positions()) FIRELINE_TRY(RequireArray(call, arg));
  const Type type = FIRELINE_TRY(call.Unify(call.Positions()));
  if (call.name == "arrays_overlap") return call.Returning(kBoolean);
  const bool gives_element = call.name == "array_min" || call.name == "array_max";
  return call.Returning(gives_element ? ElementType(type) : type);
}

/// For the functions of an array and options of one type.
template <TypeId Option>
Result<ExprPtr> BindArrayWithOptions(PendingCall& call) {
  FIRELINE_TRY(RequireArray(call, 0));
  for (const std::size_t arg : call.Positions(1)) FIRELINE_TRY(call.Coerce(arg, Option));
  return call.Returning(Type(call.TypeOf(0)));
}

Result<ExprPtr> BindFlatten(PendingCall& call) {
  if (!call.Is(0, kArray) || ElementType(call.TypeOf(0)).id() != kArray) {
    return call.Mismatch(0, "an array of arrays");
  }
  return call.Returning(Type(ElementType(call.TypeOf(0))));
}

Result<ExprPtr> BindTextOrArrays(PendingCall& call) {
  const std::vector<std::size_t> all = call.Positions();
  if (std::ranges::any_of(all, [&](std::size_t arg) { return call.Is(arg, kArray); })) {
    call.name = "array_" + call.name;
    return BindArrays(call);
  }
  for (const std::size_t arg : all) FIRELINE_TRY(call.Coerce(arg, kString));
  return call.Returning(kString);
}

Result<ExprPtr> BindConcatWithSeparator(PendingCall& call) {
  for (const std::size_t arg : call.Positions()) {
    const bool is_array = arg > 0 && call.Is(arg, kArray);
    FIRELINE_TRY(call.Coerce(arg, is_array ? Type::Array(kString) : Type(kString)));
  }
  return call.Returning(kString);
}

Result<ExprPtr> BindLength(PendingCall& call) {
  if (call.Is(0, kBinary)) return call.Rewrite("octet_length(a)");
  FIRELINE_TRY(call.Coerce(0, kString));
  return call.Returning(kInt);
}

}  // namespace

std::span<const TypingRule> CollectionRules() {
  static constexpr auto kRules = std::to_array<TypingRule>({
      {"[]", 2, 2, BindSubscript},
      {"get", 2, 2, BindElement},
      {"element_at", 2, 2, BindElement},
      {"size", 1, 1, BindSize},
      {"array", 0, kAnyArity, BindArray},
      {"map", 0, kAnyArity, BindMap},
      {"struct", 1, kAnyArity, BindStruct},
      {"named_struct", 2, kAnyArity, BindNamedStruct},
      {"map_keys", 1, 1, BindMapSide},
      {"map_values", 1, 1, BindMapSide},
      {"array_contains", 2, 2, BindArraySearch},
      {"array_position", 2, 2, BindArraySearch},
      {"array_remove", 2, 2, BindArraySearch},
      {"array_compact", 1, 1, BindArrays},
      {"array_distinct", 1, 1, BindArrays},
      {"array_max", 1, 1, BindArrays},
      {"array_min", 1, 1, BindArrays},
      {"array_sort", 1, 1, BindArrays},
      {"array_except", 2, 2, BindArrays},
      {"array_intersect", 2, 2, BindArrays},
      {"arrays_overlap", 2, 2, BindArrays},
      {"sort_array", 2, 2, BindArrayWithOptions<kBoolean>},
      {"slice", 3, 3, BindArrayWithOptions<kInt>},
      {"flatten", 1, 1, BindFlatten},
      {"concat", 0, kAnyArity, BindTextOrArrays},
      {"reverse", 1, 1, BindTextOrArrays},
      {"concat_ws", 1, kAnyArity, BindConcatWithSeparator},
      {"length", 1, 1, BindLength},
  });
  return kRules;
}

}  // namespace fireline
