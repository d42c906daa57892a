#include "rules/row_predicates.h"

#include <algorithm>
#include <span>

#include "core/error.h"
#include "core/loose_time.h"
#include "core/text.h"
#include "expr/logic.h"

namespace fireline {
namespace {

ExprPtr Always() { return Literal(Value::Boolean(true)); }

Result<ExprPtr> TextOf(const std::string& key, std::string_view user, const BindContext& context) {
  return Cast(FIRELINE_TRY(BindOperand(key, Accepts::kFlat, user, context)), TypeId::kString);
}

bool AllFit(std::span<const Constant> constants, const Type& type) {
  return std::ranges::all_of(constants, [&](const Constant& c) { return c.For(type).has_value(); });
}

/// `x`, `007` and `yes` are spellings: no number or boolean is written so in a text file.
bool IsOnlySpelling(const Constant& member, const Type& type) {
  const std::string& text = member.text;
  const std::optional<Value> value = member.For(type);
  if (!value) return true;
  if (type.id() == TypeId::kBoolean) return !EqualsIgnoreCase(text, value->ToString());
  return type.IsNumeric() && text.size() > 1 && text[0] == '0' && IsDigit(text[1]);
}

/// What to hold against bounds: a text column is read as the numbers or times that they are.
Result<ExprPtr> RangeOperand(const std::string& key, std::span<const Constant> bounds,
                             const BindContext& context) {
  ExprPtr column = FIRELINE_TRY(BindOperand(key, Accepts::kFlat, "between", context));
  if (column->type.id() != TypeId::kString) return column;
  ExprPtr typed = TypedViewOf(column, context.schema);
  if (typed->type.id() != TypeId::kString && AllFit(bounds, typed->type)) return typed;
  for (const TypeId type : {TypeId::kDouble, TypeId::kTimestamp}) {
    if (AllFit(bounds, type) && std::ranges::none_of(bounds, &Constant::quoted))
      return Cast(column, type);
  }
  return column;
}

/// Whether every value of `type` is a cell of that kind, however it was spelt in its file.
bool IsOfKind(const Type& type, std::string_view kind) {
  if (kind == "integer" || kind == "number") {
    return type.IsIntegral() ||
           (type.id() == TypeId::kDecimal && (kind == "number" || type.scale() == 0));
  }
  if (kind == "timestamp") return type.IsTemporal();
  return type.ToString() == kind;
}

/// Null where the cell is not of that type. In a text file `true` is no integer, whatever the cells
/// around it are, so only a number or a time is taken as it was read.
Result<ExprPtr> CellAs(const ExprPtr& cell, const Type& type, const BindContext& context) {
  const bool is_akin = (cell->type.IsNumeric() && type.IsNumeric()) ||
                       (cell->type.IsTemporal() && type.IsTemporal());
  if (const ParsedCells* parsed = ParsedCellsOf(cell, context.schema);
      parsed != nullptr && !is_akin) {
    const auto cast = [&](CellView view) {
      return TypedCall("cast", {ColumnOf(context.schema, cell->column, view)}, type);
    };
    if (!parsed->type.IsTemporal() || !type.IsTemporal()) return cast(CellView::kText);
    return TypedCall("coalesce", {cast(CellView::kTyped), cast(CellView::kText)}, type);
  }
  // A cast of a number wraps when it overflows, where one of text gives null.
  return Bind(cell->type.IsNumeric() ? TryCast(cell, type) : Cast(cell, type), context);
}

}  // namespace

Result<ExprPtr> LiteralFor(const Constant& constant, const Type& type, const std::string& key) {
  if (std::optional<Value> value = constant.For(type)) return Literal(*std::move(value));
  return EvaluationError("column {} is of type {}, so it cannot be compared with {}{}", Quoted(key),
                         type.ToString(), Quoted(constant.text),
                         type.IsTemporal() ? "; write dates as 2024-01-31" : "");
}

Result<ExprPtr> Passes(const SetTest& test, const std::string& key, const BindContext& context) {
  const ExprPtr column =
      FIRELINE_TRY(BindOperand(key, Accepts::kFlat, test.allowed ? "in" : "not_in", context));
  const ParsedCells* parsed = ParsedCellsOf(column, context.schema);
  const bool is_text = column->type.id() == TypeId::kString;
  const bool is_codes =
      is_text && parsed != nullptr && parsed->type.IsNumeric() && !parsed->has_misfits;
  const ExprPtr typed = is_codes ? column : TypedViewOf(column, context.schema);

  // In a text file, a member is compared by value if it can be, and otherwise by its spelling.
  std::vector<ExprPtr> by_value = {typed};
  std::vector<ExprPtr> by_spelling = {FIRELINE_TRY(Bind(Cast(column, TypeId::kString), context))};
  for (const Constant& member : test.members) {
    if (member.is_null_word && !is_text) continue;
    // By its spelling, such a time would match in one file and not in the next.
    const bool is_misspelt = column->type.IsTemporal() && ParseLooseTime(member.text);
    if (parsed != nullptr && !is_misspelt && IsOnlySpelling(member, typed->type)) {
      by_spelling.push_back(Literal(Value::String(member.text)));
    } else {
      by_value.push_back(FIRELINE_TRY(LiteralFor(member, typed->type, key)));
    }
  }
  ExprPtr is_member = Literal(Value::Boolean(false));
  if (by_value.size() > 1) is_member = FIRELINE_TRY(BindPredicate(Call("in", by_value), context));
  if (by_spelling.size() > 1) {
    is_member = Or(is_member, FIRELINE_TRY(BindPredicate(Call("in", by_spelling), context)));
  }
  return test.allowed ? is_member : IsNotTrue(is_member);
}

Result<ExprPtr> Passes(const RangeTest& test, const std::string& key, const BindContext& context) {
  std::vector<Constant> bounds;
  if (test.low) bounds.push_back(*test.low);
  if (test.high) bounds.push_back(*test.high);
  const ExprPtr operand = FIRELINE_TRY(
      test.of_length ? Bind(Call("length", {FIRELINE_TRY(TextOf(key, "length", context))}), context)
                     : RangeOperand(key, bounds, context));
  return InRange(test, operand, key, context);
}

Result<ExprPtr> InRange(const RangeTest& test, const ExprPtr& operand, const std::string& key,
                        const BindContext& context) {
  std::vector<ExprPtr> holds;
  for (const auto& [bound, relation] : {std::pair(&test.low, test.excludes_low ? ">" : ">="),
                                        std::pair(&test.high, test.excludes_high ? "<" : "<=")}) {
    if (!*bound) continue;
    holds.push_back(
        Call(relation, {operand, FIRELINE_TRY(LiteralFor(**bound, operand->type, key))}));
  }
  if (holds.empty()) holds.push_back(Always());
  if (!test.inside) holds = {Call("not", {Connect("and", holds)})};
  if (operand->type.IsFloating()) {
    const ExprPtr is_nan = Call("isnan", {operand});
    if (test.allows_nan) return BindPredicate(Call("or", {is_nan, Connect("and", holds)}), context);
    holds.insert(holds.begin(), Call("not", {is_nan}));
  }
  return BindPredicate(Connect("and", holds), context);
}

Result<ExprPtr> Passes(const PatternTest& test, const std::string& key,
                       const BindContext& context) {
  const ExprPtr text = FIRELINE_TRY(TextOf(key, "matches", context));
  return BindPredicate(Call("rlike", {text, Literal(Value::String(test.regex))}), context);
}

Result<ExprPtr> Passes(const CellTypeTest& test, const std::string& key,
                       const BindContext& context) {
  const ExprPtr column = FIRELINE_TRY(BindOperand(key, Accepts::kFlat, "type", context));
  const ExprPtr typed = TypedViewOf(column, context.schema);
  const ParsedCells* parsed = ParsedCellsOf(column, context.schema);
  if (test.kind == "string") return Always();
  if (test.kind == "json") {
    const ExprPtr text = Cast(column, TypeId::kString);
    const ExprPtr schema = Literal(Value::String(test.pattern));
    return BindPredicate(test.pattern.empty() ? Call("fireline_is_json", {text})
                                              : Call("fireline_fits_json_schema", {text, schema}),
                         context);
  }

  ExprPtr passes;
  const bool spelling_matters = parsed != nullptr && !test.pattern.empty();
  if (!spelling_matters && IsOfKind(typed->type, test.kind)) passes = IsNotNull(typed);
  if (test.kind == "number" && typed->type.IsFloating()) {
    // Zero unless the number is NaN or infinite.
    passes = FIRELINE_TRY(
        BindPredicate(Call("=", {Call("-", {typed, typed}), Literal(Value::Double(0))}), context));
  }
  if (!passes || (parsed != nullptr && parsed->has_misfits)) {
    const ExprPtr is_spelt_right = FIRELINE_TRY(BindPredicate(
        Call(test.pattern.empty() ? "fireline_is_type" : "fireline_fits_pattern",
             {Cast(column, TypeId::kString),
              Literal(Value::String(test.pattern.empty() ? test.kind : test.pattern))}),
        context));
    passes = passes ? Or(passes, is_spelt_right) : is_spelt_right;
  }
  if (!test.width) return passes;
  return And(passes, IsNotNull(FIRELINE_TRY(Bind(TryCast(column, *test.width), context))));
}

Result<ExprPtr> Passes(const CastTest& test, const std::string& key, const BindContext& context) {
  if (test.type.id() == TypeId::kString) return Literal(Value::Boolean(test.casts));
  const ExprPtr cell = FIRELINE_TRY(BindOperand(key, Accepts::kFlat, "type", context));
  const ExprPtr value = FIRELINE_TRY(CellAs(cell, test.type, context));
  return test.casts ? IsNotNull(value) : IsNull(value);
}

Result<ExprPtr> Passes(const RowSchemaTest::Column& column, const BindContext& context) {
  const std::string& key = column.name;
  const ExprPtr cell = FIRELINE_TRY(BindOperand(key, Accepts::kFlat, "row_schema", context));
  ExprPtr passes = Always();
  if (!column.mask.empty()) {
    passes = FIRELINE_TRY(Passes(CellTypeTest{column.type.ToString(), column.mask}, key, context));
  } else if (column.type.id() != TypeId::kString) {
    const ExprPtr value = FIRELINE_TRY(CellAs(cell, column.type, context));
    passes = IsNotNull(value);
    if (column.range)
      passes = And(passes, FIRELINE_TRY(InRange(*column.range, value, key, context)));
  }
  if (column.length) passes = And(passes, FIRELINE_TRY(Passes(*column.length, key, context)));
  if (column.pattern) passes = And(passes, FIRELINE_TRY(Passes(*column.pattern, key, context)));
  return passes;
}

}  // namespace fireline
