#include "expr/binder.h"

#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/parser.h"
#include "expr/typing/functions.h"

namespace fireline {
namespace {

Result<ExprPtr> BindName(const Expr& name, const BindContext& context) {
  const std::string& first = name.path.front();
  if (name.path.size() == 1 && !context.schema.Find(first)) {
    PendingCall clock{AsciiLower(first), first, {}, context};
    if (clock.name == "current_date" || clock.name == "current_timestamp") return BindCall(clock);
  }
  const Result<std::size_t> column = context.schema.Require(first);
  if (!column && name.path.size() == 2 && context.schema.Find(first + '.' + name.path[1])) {
    return EvaluationError("unknown column {}; to name the column {}.{}, put it in backticks",
                           Quoted(first), first, name.path[1]);
  }
  ExprPtr value = NaturalView(context.schema, FIRELINE_TRY(column));
  for (const std::string& field : std::span(name.path).subspan(1)) {
    PendingCall access{"[]", ".", {value, Literal(Value::String(field))}, context};
    value = FIRELINE_TRY(BindCall(access));
  }
  return value;
}

Result<ExprPtr> BindTree(const ExprPtr& expr, const BindContext& context) {
  if (expr->kind == Expr::Kind::kName) return BindName(*expr, context);
  if (expr->kind != Expr::Kind::kCall || expr->bound) return expr;
  PendingCall call{expr->name, expr->name, {}, context};
  for (const ExprPtr& arg : expr->args) {
    call.args.push_back(arg->kind == Expr::Kind::kColumn ? NaturalView(context.schema, arg->column)
                                                         : FIRELINE_TRY(BindTree(arg, context)));
  }
  return BindCall(call, expr->type);
}

}  // namespace

Result<ExprPtr> Bind(const ExprPtr& expr, const BindContext& context) {
  ExprPtr bound = FIRELINE_TRY(BindTree(expr, context));
  if (bound->depth > kMaxExprDepth) {
    return EvaluationError("the expression is more than {} operations deep", kMaxExprDepth);
  }
  return bound;
}

Result<ExprPtr> BindPredicate(const ExprPtr& expr, const BindContext& context) {
  PendingCall test{"", "", {FIRELINE_TRY(Bind(expr, context))}, context};
  if (!test.args[0]->unchecked && !test.Coerce(0, TypeId::kBoolean)) {
    return EvaluationError("a condition must be true or false, but this is {}",
                           Describe(*test.args[0]));
  }
  return test.args[0];
}

Result<ExprPtr> BindColumnKey(std::string_view key, const BindContext& context) {
  const Schema& schema = context.schema;
  if (const auto column = schema.Find(key)) return NaturalView(schema, *column);
  if (key.size() > 2 && key.starts_with('`') && key.ends_with('`')) {
    if (const auto column = schema.Find(key.substr(1, key.size() - 2))) {
      return NaturalView(schema, *column);
    }
  }
  // Names with spaces are split at the dots; those that hold a dot need backticks.
  std::vector<std::string> path;
  if (const auto name = ParseExpression(key); name && (*name)->kind == Expr::Kind::kName) {
    path = (*name)->path;
  } else {
    path.emplace_back();
    for (const char c : key) c == '.' ? path.push_back({}) : path.back().push_back(c);
  }
  if (!schema.Find(path.front())) return std::unexpected(schema.Require(key).error());
  return Bind(Name(std::move(path)), context);
}

}  // namespace fireline
