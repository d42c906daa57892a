#include "expr/typing/functions.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <variant>

#include "core/error.h"
#include "core/text.h"
#include "expr/guard.h"
#include "expr/typing/coercion.h"

namespace fireline {
namespace {

constexpr auto kManyRowFunctions = std::to_array<std::string_view>({"any",
                                                                    "any_value",
                                                                    "approx_count_distinct",
                                                                    "approx_percentile",
                                                                    "array_agg",
                                                                    "avg",
                                                                    "bool_and",
                                                                    "bool_or",
                                                                    "collect_list",
                                                                    "collect_set",
                                                                    "corr",
                                                                    "count",
                                                                    "count_if",
                                                                    "covar_pop",
                                                                    "covar_samp",
                                                                    "dense_rank",
                                                                    "every",
                                                                    "explode",
                                                                    "first",
                                                                    "kurtosis",
                                                                    "lag",
                                                                    "last",
                                                                    "lead",
                                                                    "max",
                                                                    "max_by",
                                                                    "mean",
                                                                    "median",
                                                                    "min",
                                                                    "min_by",
                                                                    "mode",
                                                                    "ntile",
                                                                    "percentile",
                                                                    "percentile_approx",
                                                                    "rank",
                                                                    "row_number",
                                                                    "skewness",
                                                                    "some",
                                                                    "std",
                                                                    "stddev",
                                                                    "stddev_pop",
                                                                    "stddev_samp",
                                                                    "sum",
                                                                    "var_pop",
                                                                    "var_samp",
                                                                    "variance"});

struct Overload {
  std::size_t min_arity;
  std::size_t max_arity;
  std::variant<const Macro*, const TypingRule*, const Signature*> definition;
};

using Catalog = std::map<std::string_view, std::vector<Overload>>;

Catalog MakeCatalog() {
  Catalog catalog;
  for (const Macro& macro : Macros()) {
    catalog[macro.name].push_back({macro.arity, macro.arity, &macro});
  }
  for (const auto rules : {LogicRules(), NumberRules(), TimeRules(), CollectionRules()}) {
    for (const TypingRule& rule : rules) {
      catalog[rule.name].push_back({rule.min_arity, rule.max_arity, &rule});
    }
  }
  for (const Signature& signature : Signatures()) {
    const std::size_t arity = signature.parameters.size();
    catalog[signature.name].push_back({arity, arity, &signature});
  }
  return catalog;
}

ExprPtr LeaveUnchecked(PendingCall& call) {
  auto unchecked = std::make_shared<Expr>(*call.Returning(TypeId::kNull));
  unchecked->unchecked = true;
  return unchecked;
}

/// One stray word must not make a cast forget how a column spells `31/01/2024` or `1.234,5`. Null
/// unless the operand is such a column, and its other cells suit the target.
ExprPtr CastOfMixedColumn(const PendingCall& call, const Type& target) {
  const ExprPtr& text = call.args[0];
  const ParsedCells* parsed = ParsedCellsOf(text, call.context.schema);
  if (parsed == nullptr || !parsed->has_misfits || text->view != CellView::kText) return nullptr;
  const bool are_numbers = target.IsNumeric() && parsed->type.IsNumeric();
  if (!are_numbers && !(target.IsTemporal() && parsed->type.IsTemporal())) return nullptr;
  auto value =
      std::make_shared<Expr>(*ColumnOf(call.context.schema, text->column, CellView::kTyped));
  value->forgives_misfits = true;
  // A cast of the text would misread `1.234`. Elsewhere it is right wherever it is not null.
  if ((parsed->variant & ParsedCells::kDecimalComma) != 0)
    return TypedCall("try_cast", {value}, target);
  if (target.IsIntegral() && !parsed->type.IsIntegral()) return nullptr;
  return TypedCall("coalesce",
                   {TypedCall(call.name, {text}, target), TypedCall("try_cast", {value}, target)},
                   target);
}

Result<ExprPtr> BindCast(PendingCall& call, const Type& target) {
  if (call.args.size() != 1) return EvaluationError("a cast takes one value and a type");
  if (target.id() == TypeId::kString) call.ChooseView(0, target);
  if (ExprPtr cast = CastOfMixedColumn(call, target)) return cast;
  // The interval between two times is the one kind whose unit we can tell.
  const Expr& operand = *call.args[0];
  if (target.IsIntegral() && operand.IsCall("-") && operand.args[0]->type.IsTemporal() &&
      operand.args[1]->type.IsTemporal()) {
    PendingCall gap{"-", call.written, operand.args, call.context};
    call.args[0] = FIRELINE_TRY(
        gap.Rewrite(gap.Is(0, TypeId::kDate) ? "datediff(a, b)" : "timestampdiff(second, b, a)"));
  }
  if (!CanCast(call.TypeOf(0), target)) {
    return EvaluationError("cannot cast {} to {}", Describe(*call.args[0]), target.ToString());
  }
  // Even a cast that changes nothing stays, since it pins a column's view.
  return call.Returning(target);
}

Result<ExprPtr> BindOverload(PendingCall& call, const Overload& overload) {
  if (const auto* macro = std::get_if<const Macro*>(&overload.definition)) {
    return call.Rewrite((*macro)->sql);
  }
  if (std::ranges::any_of(call.args, [](const ExprPtr& arg) { return arg->unchecked; })) {
    return LeaveUnchecked(call);
  }
  if (const auto* rule = std::get_if<const TypingRule*>(&overload.definition)) {
    return (*rule)->bind(call);
  }
  const Signature& signature = *std::get<const Signature*>(overload.definition);
  for (const std::size_t arg : call.Positions()) {
    FIRELINE_TRY(call.Coerce(arg, signature.parameters[arg]));
  }
  return call.Returning(signature.result);
}

std::unexpected<Error> WrongArity(const PendingCall& call, std::span<const Overload> overloads) {
  const std::size_t least = std::ranges::min(overloads, {}, &Overload::min_arity).min_arity;
  const std::size_t most = std::ranges::max(overloads, {}, &Overload::max_arity).max_arity;
  std::string wanted = Counted(static_cast<std::int64_t>(least), "argument");
  if (most == kAnyArity) {
    wanted = "at least " + wanted;
  } else if (most > least) {
    wanted = fmt::format("{} to {} arguments", least, most);
  }
  return EvaluationError("{} takes {}, not {}", Quoted(call.written), wanted, call.args.size());
}

Result<ExprPtr> BindUnknown(PendingCall& call, const Catalog& catalog) {
  FIRELINE_TRY(CheckFunction(call.name));
  if (std::ranges::contains(kManyRowFunctions, call.name)) {
    return EvaluationError(
        "{} works on many rows, but an expression sees one row at a time; use a metric rule or "
        "custom_sql",
        Quoted(call.name));
  }
  if (call.context.allow_unknown_functions) return LeaveUnchecked(call);
  std::vector<std::string_view> known;
  for (const auto& [name, overloads] : catalog) known.push_back(name);
  for (const Alias& alias : Aliases()) known.push_back(alias.name);
  return EvaluationError("unknown function {}{}", Quoted(call.name), DidYouMean(call.name, known));
}

}  // namespace

Result<ExprPtr> BindCall(PendingCall& call, const Type& target) {
  static const Catalog catalog = MakeCatalog();
  if (call.name == "cast" || call.name == "try_cast") return BindCast(call, target);
  const auto alias = std::ranges::find(Aliases(), call.name, &Alias::name);
  if (alias != Aliases().end()) call.name = alias->function;

  const auto function = catalog.find(call.name);
  if (function == catalog.end()) return BindUnknown(call, catalog);
  for (const Overload& overload : function->second) {
    if (overload.min_arity <= call.args.size() && call.args.size() <= overload.max_arity) {
      return BindOverload(call, overload).and_then(WithinSizeLimit);
    }
  }
  return WrongArity(call, function->second);
}

}  // namespace fireline
