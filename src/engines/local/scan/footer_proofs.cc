#include "engines/local/scan/footer_proofs.h"

#include <utility>

#include "engines/local/eval/evaluator.h"

namespace fireline {
namespace {

using Possible = FooterProof::Possible;
using Test = FooterProof::Test;

/// The column that an operand reads, if it is that column or the same integers in a wider type.
std::optional<std::size_t> PlainColumn(const ExprPtr& operand) {
  if (operand->kind == Expr::Kind::kColumn) return operand->column;
  if (!operand->IsCall("cast")) return std::nullopt;
  const Type& from = operand->args[0]->type;
  const bool widens =
      from.IsIntegral() && operand->type.IsIntegral() && from.id() <= operand->type.id();
  return widens ? PlainColumn(operand->args[0]) : std::nullopt;
}

Possible Negated(Possible operand) { return {operand.falsehood, operand.truth, operand.null}; }

Possible Both(Possible left, Possible right) {
  return {left.truth && right.truth, left.falsehood || right.falsehood,
          (left.null && (right.truth || right.null)) || (right.null && left.truth)};
}

Possible NullTest(const Chunk& chunk, std::size_t column) {
  const std::optional<std::int64_t> nulls = chunk.Facts(column).nulls;
  return {nulls != 0, !nulls || nulls != chunk.rows(), false};
}

Possible Comparison(const Chunk& chunk, std::size_t column, std::string_view relation,
                    const Value& constant) {
  const ColumnFacts facts = chunk.Facts(column);
  if (facts.nulls && facts.nulls == chunk.rows()) return {false, false, true};
  const bool less = !facts.min || *facts.min < constant;
  const bool greater = !facts.max || *facts.max > constant;
  const bool equal =
      (!facts.min || *facts.min <= constant) && (!facts.max || *facts.max >= constant);
  const auto may_be = [&](bool wanted) {
    return (less && relation.contains('<') == wanted) ||
           (greater && relation.contains('>') == wanted) ||
           (equal && relation.contains('=') == wanted);
  };
  return {may_be(true), may_be(false), facts.nulls != 0};
}

Test CompileProof(const ExprPtr& predicate);

Test CompileLogic(const ExprPtr& predicate) {
  std::vector<Test> operands;
  operands.reserve(predicate->args.size());
  for (const ExprPtr& operand : predicate->args) operands.push_back(CompileProof(operand));
  // `or` is `and` with its operands and its result negated.
  return [operands, flips = predicate->IsCall("or")](const Chunk& chunk) {
    Possible all{true, false, false};
    for (const Test& operand : operands)
      all = Both(all, flips ? Negated(operand(chunk)) : operand(chunk));
    return flips ? Negated(all) : all;
  };
}

Test CompileComparison(const ExprPtr& predicate) {
  const std::optional<std::size_t> column = PlainColumn(predicate->args[0]);
  if (!column || !ColumnsOf(predicate->args[1]).empty()) return nullptr;
  const Result<Value> constant = EvaluateConstant(predicate->args[1]);
  if (!constant || constant->is_null()) return nullptr;
  return [column, relation = predicate->name, value = *constant](const Chunk& chunk) {
    return Comparison(chunk, *column, relation, value);
  };
}

Test CompileProof(const ExprPtr& predicate) {
  if (!predicate) return [](const Chunk&) { return Possible{true, false, false}; };
  const std::vector<ExprPtr>& args = predicate->args;
  if (predicate->IsCall("and") || predicate->IsCall("or")) return CompileLogic(predicate);
  if (predicate->IsCall("not")) {
    return
        [operand = CompileProof(args[0])](const Chunk& chunk) { return Negated(operand(chunk)); };
  }
  if (predicate->IsCall("<=>") && args[1]->literal == Value::Boolean(true)) {
    return [operand = CompileProof(args[0])](const Chunk& chunk) {
      const Possible possible = operand(chunk);
      return Possible{possible.truth, possible.falsehood || possible.null, false};
    };
  }
  if ((predicate->IsCall("isnull") || predicate->IsCall("isnotnull")) && PlainColumn(args[0])) {
    return [column = *PlainColumn(args[0]),
            flips = predicate->IsCall("isnotnull")](const Chunk& chunk) {
      return flips ? Negated(NullTest(chunk, column)) : NullTest(chunk, column);
    };
  }
  for (const std::string_view relation : {"=", "<", "<=", ">", ">="}) {
    if (Test test = predicate->IsCall(relation) ? CompileComparison(predicate) : nullptr)
      return test;
  }
  return [](const Chunk&) { return Possible{}; };
}

std::optional<State> CountFromFooter(const ExprPtr& filter, const Chunk& chunk) {
  if (!filter->IsCall("isnull") && !filter->IsCall("isnotnull")) return std::nullopt;
  const std::optional<std::size_t> column = PlainColumn(filter->args[0]);
  const std::optional<std::int64_t> nulls = column ? chunk.Facts(*column).nulls : std::nullopt;
  if (!nulls) return std::nullopt;
  return CountState{filter->IsCall("isnull") ? *nulls : *chunk.rows() - *nulls};
}

std::optional<State> ExtremeFromFooter(const Measure& measure, const Chunk& chunk) {
  if (measure.args[0]->kind != Expr::Kind::kColumn) return std::nullopt;
  const ColumnFacts facts = chunk.Facts(measure.args[0]->column);
  if (facts.nulls == chunk.rows()) return ExtremesState{};
  if (measure.kind == Measure::Kind::kMinimum && facts.min) return ExtremesState{.min = *facts.min};
  if (measure.kind == Measure::Kind::kMaximum && facts.max) return ExtremesState{.max = *facts.max};
  return std::nullopt;
}

}  // namespace

FooterProof::FooterProof(const Measure& measure)
    : measure_(&measure), filter_(CompileProof(measure.filter)) {}

std::optional<GroupedStates> FooterProof::Answer(const Chunk& chunk) const {
  if (!chunk.rows()) return std::nullopt;
  const Possible possible = filter_(chunk);
  if (!possible.truth || chunk.rows() == 0) return GroupedStates{};
  if (!measure_->by.empty()) return std::nullopt;
  const bool keeps_all = !possible.falsehood && !possible.null;
  std::optional<State> state;
  if (measure_->kind == Measure::Kind::kCount) {
    state = keeps_all ? CountState{*chunk.rows()} : CountFromFooter(measure_->filter, chunk);
  } else if (keeps_all && (measure_->kind == Measure::Kind::kMinimum ||
                           measure_->kind == Measure::Kind::kMaximum)) {
    state = ExtremeFromFooter(*measure_, chunk);
  }
  if (!state) return std::nullopt;
  return GroupedStates{{Group{}, *std::move(state)}};
}

}  // namespace fireline
