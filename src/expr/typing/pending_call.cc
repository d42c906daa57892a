#include "expr/typing/pending_call.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/parser.h"
#include "expr/typing/coercion.h"
#include "expr/typing/functions.h"

namespace fireline {
namespace {

Result<ExprPtr> Substitute(const ExprPtr& pattern, const PendingCall& call) {
  if (pattern->kind == Expr::Kind::kName) return call.args[pattern->path[0][0] - 'a'];
  if (pattern->kind != Expr::Kind::kCall) return pattern;
  PendingCall inner{pattern->name, call.written, {}, call.context};
  for (const ExprPtr& arg : pattern->args)
    inner.args.push_back(FIRELINE_TRY(Substitute(arg, call)));
  return BindCall(inner, pattern->type);
}

}  // namespace

std::vector<std::size_t> PendingCall::Positions(std::size_t first, std::size_t step) const {
  std::vector<std::size_t> positions;
  for (std::size_t arg = first; arg < args.size(); arg += step) positions.push_back(arg);
  return positions;
}

void PendingCall::ChooseView(std::size_t arg, const Type& wanted) {
  const ParsedCells* parsed = ParsedCellsOf(args[arg], context.schema);
  if (parsed == nullptr) return;
  if (wanted.id() == TypeId::kString) {
    args[arg] = ColumnOf(context.schema, args[arg]->column, CellView::kText);
  } else if (CanCastImplicitly(parsed->type, wanted)) {
    args[arg] = ColumnOf(context.schema, args[arg]->column, CellView::kTyped);
  }
}

void PendingCall::ChooseViews(std::span<const std::size_t> positions) {
  const auto typed = std::ranges::find_if(positions, [&](std::size_t arg) {
    return !Is(arg, TypeId::kString) && !Is(arg, TypeId::kNull);
  });
  if (typed == positions.end()) return;
  const Type wanted = TypeOf(*typed);
  for (const std::size_t arg : positions) ChooseView(arg, wanted);
}

void PendingCall::OverlookMisfits(std::size_t arg) {
  const ParsedCells* parsed = ParsedCellsOf(args[arg], context.schema);
  if (parsed != nullptr && parsed->has_misfits) ChooseView(arg, parsed->type);
}

void PendingCall::Convert(std::size_t arg, const Type& type) {
  if (TypeOf(arg) == type) return;
  const bool is_null = args[arg]->kind == Expr::Kind::kLiteral && args[arg]->literal.is_null();
  args[arg] = is_null ? Literal(Value::Null(type)) : TypedCall("cast", {args[arg]}, type);
}

Status PendingCall::Coerce(std::size_t arg, const Type& type) {
  ChooseView(arg, type);
  if (!CanCastImplicitly(TypeOf(arg), type)) {
    return Mismatch(arg, type.IsNumeric() ? "a number" : "type " + type.ToString());
  }
  Convert(arg, type);
  return {};
}

Status PendingCall::CoerceToNumber(std::size_t arg) {
  ChooseView(arg, TypeId::kDouble);
  return TypeOf(arg).IsNumeric() ? Status() : Coerce(arg, TypeId::kDouble);
}

Result<Type> PendingCall::Unify(std::span<const std::size_t> positions) {
  ChooseViews(positions);
  // Text goes first: a number and a date have nothing in common, but each has with text.
  const auto text =
      std::ranges::find_if(positions, [&](std::size_t arg) { return Is(arg, TypeId::kString); });
  Type common = text == positions.end() ? TypeId::kNull : TypeId::kString;
  std::size_t witness = text == positions.end() ? 0 : *text;
  for (const std::size_t arg : positions) {
    std::optional<Type> wider = WiderType(common, TypeOf(arg));
    if (!wider) return Incompatible(std::min(witness, arg), std::max(witness, arg));
    if (common.id() == TypeId::kNull) witness = arg;
    common = *std::move(wider);
  }
  for (const std::size_t arg : positions) Convert(arg, common);
  return common;
}

Result<std::string> PendingCall::Keyword(std::size_t arg) const {
  if (args[arg]->literal.is_null() || !Is(arg, TypeId::kString)) {
    return Mismatch(arg, "a string literal");
  }
  return AsciiLower(args[arg]->literal.string());
}

std::unexpected<Error> PendingCall::Mismatch(std::size_t arg, std::string_view wanted) const {
  return EvaluationError("{} needs {}, but got {}", Quoted(written), wanted, Describe(*args[arg]));
}

std::unexpected<Error> PendingCall::Incompatible(std::size_t left, std::size_t right) const {
  return EvaluationError("{} cannot take {} with {}", Quoted(written), Describe(*args[left]),
                         Describe(*args[right]));
}

ExprPtr PendingCall::Returning(Type type) {
  return TypedCall(std::move(name), std::move(args), std::move(type));
}

Result<ExprPtr> PendingCall::Rewrite(std::string_view sql) const {
  return Substitute(FIRELINE_TRY(ParseExpression(sql)), *this);
}

std::string Describe(const Expr& expr) {
  const std::string type = expr.type.ToString();
  if (expr.kind == Expr::Kind::kColumn)
    return fmt::format("column {} ({})", Quoted(expr.name), type);
  if (expr.kind == Expr::Kind::kLiteral) {
    return fmt::format("{} ({})", Quoted(expr.literal.ToString()), type);
  }
  return fmt::format("the result of {} ({})", Quoted(expr.name), type);
}

}  // namespace fireline
