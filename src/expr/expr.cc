#include "expr/expr.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

std::shared_ptr<Expr> MakeCall(std::string function, std::vector<ExprPtr> args, Type type) {
  auto call = std::make_shared<Expr>(Expr{.kind = Expr::Kind::kCall,
                                          .type = std::move(type),
                                          .name = std::move(function),
                                          .args = std::move(args)});
  for (const ExprPtr& arg : call->args) {
    call->depth = std::max(call->depth, arg->depth + 1);
    call->size += arg->size;
  }
  return call;
}

// A length before each piece of free text keeps it from passing for structure.
void AppendSized(std::string_view text, std::string& out) {
  fmt::format_to(std::back_inserter(out), "{}:{}", text.size(), text);
}

void AppendValue(const Value& value, std::string& out) {
  if (value.is_null()) {
    out += "null";
  } else if (value.type().IsNested()) {
    out += '[';
    for (const Value& item : value.items()) AppendValue(item, out);
    out += ']';
  } else {
    AppendSized(value.ToString(), out);
  }
  out += ';';
}

void AppendFingerprint(const Expr& expr, std::string& out) {
  switch (expr.kind) {
    case Expr::Kind::kLiteral:
      AppendValue(expr.literal, out);
      if (expr.in_days) out += 'd';
      break;
    case Expr::Kind::kName:
      out += '`';
      for (const std::string& part : expr.path) AppendSized(part, out);
      break;
    case Expr::Kind::kColumn:
      out += expr.view == CellView::kText ? '"' : '#';
      AppendSized(expr.name, out);
      break;
    case Expr::Kind::kCall:
      out += '(';
      AppendSized(expr.name, out);
      for (const ExprPtr& arg : expr.args) AppendFingerprint(*arg, out);
      out += ')';
      break;
  }
  if (expr.kind == Expr::Kind::kColumn) fmt::format_to(std::back_inserter(out), "@{}", expr.column);
  out += ' ';
  AppendSized(expr.type.ToString(), out);
}

void CollectColumns(const ExprPtr& expr, std::set<std::pair<std::size_t, CellView>>& seen,
                    std::vector<ExprPtr>& columns) {
  if (expr->kind == Expr::Kind::kColumn && seen.emplace(expr->column, expr->view).second) {
    columns.push_back(expr);
  }
  for (const ExprPtr& arg : expr->args) CollectColumns(arg, seen, columns);
}

}  // namespace

ExprPtr Literal(Value value) {
  Type type = value.type();
  return std::make_shared<Expr>(Expr{.type = std::move(type), .literal = std::move(value)});
}

ExprPtr Name(std::vector<std::string> path) {
  return std::make_shared<Expr>(Expr{.kind = Expr::Kind::kName, .path = std::move(path)});
}

ExprPtr ColumnOf(const Schema& schema, std::size_t column, CellView view) {
  const SchemaColumn& source = schema.columns[column];
  const bool as_text = view == CellView::kText && source.parsed;
  return std::make_shared<Expr>(Expr{.kind = Expr::Kind::kColumn,
                                     .type = as_text ? Type(TypeId::kString) : source.TypedView(),
                                     .name = source.name,
                                     .column = column,
                                     .view = as_text ? CellView::kText : CellView::kTyped});
}

ExprPtr NaturalView(const Schema& schema, std::size_t column) {
  const bool is_text = schema.columns[column].type.id() == TypeId::kString;
  return ColumnOf(schema, column, is_text ? CellView::kText : CellView::kTyped);
}

const ParsedCells* ParsedCellsOf(const ExprPtr& operand, const Schema& schema) {
  if (operand->kind != Expr::Kind::kColumn) return nullptr;
  const std::optional<ParsedCells>& parsed = schema.columns[operand->column].parsed;
  return parsed ? &*parsed : nullptr;
}

ExprPtr Call(std::string function, std::vector<ExprPtr> args) {
  return MakeCall(std::move(function), std::move(args), {});
}

ExprPtr Cast(ExprPtr operand, Type type) {
  return MakeCall("cast", {std::move(operand)}, std::move(type));
}

ExprPtr TryCast(ExprPtr operand, Type type) {
  return MakeCall("try_cast", {std::move(operand)}, std::move(type));
}

ExprPtr TypedCall(std::string function, std::vector<ExprPtr> args, Type type) {
  std::shared_ptr<Expr> call = MakeCall(std::move(function), std::move(args), std::move(type));
  call->bound = true;
  return call;
}

ExprPtr Connect(std::string_view connective, std::span<const ExprPtr> operands) {
  if (operands.size() == 1) return operands.front();
  const std::size_t half = (operands.size() + 1) / 2;
  return Call(std::string(connective), {Connect(connective, operands.first(half)),
                                        Connect(connective, operands.subspan(half))});
}

Result<ExprPtr> WithinSizeLimit(ExprPtr expr) {
  if (expr->size <= kMaxExprSize) return expr;
  return EvaluationError("the expression expands to more than {} terms", WithCommas(kMaxExprSize));
}

std::string Fingerprint(const ExprPtr& expr) {
  std::string fingerprint;
  if (expr) AppendFingerprint(*expr, fingerprint);
  return fingerprint;
}

std::vector<ExprPtr> ColumnsOf(const ExprPtr& expr) {
  std::set<std::pair<std::size_t, CellView>> seen;
  std::vector<ExprPtr> columns;
  if (expr) CollectColumns(expr, seen, columns);
  return columns;
}

}  // namespace fireline
