#include <algorithm>
#include <iterator>
#include <unordered_set>
#include <utility>

#include "core/error.h"
#include "engines/local/eval/program_nodes.h"

namespace fireline {
namespace {

/// Equal for equal trees. Slots stand for the arguments, so a long tree costs linear time.
std::string NodeKey(const ExprPtr& expr, std::span<const Program::Slot> args) {
  if (expr->kind != Expr::Kind::kCall) return Fingerprint(expr);
  std::string key = fmt::format("({} {} ", expr->name, expr->type.ToString());
  for (const Program::Slot arg : args) fmt::format_to(std::back_inserter(key), ",{}", arg);
  return key;
}

ProgramNode ConstantNode(const Type& type, const Value& value) {
  return {.type = type, .constant = Column::FromValues(type, {&value, 1})};
}

}  // namespace

Result<Program::Slot> Program::Nodes::Add(const ExprPtr& expr) {
  const bool is_call = expr->kind == Expr::Kind::kCall;
  if (expr->kind == Expr::Kind::kName || (is_call && (!expr->bound || expr->unchecked))) {
    return EvaluationError("the local engine cannot evaluate an expression that is not bound");
  }
  std::vector<Slot> args;
  args.reserve(expr->args.size());
  for (const ExprPtr& arg : expr->args) args.push_back(FIRELINE_TRY(Add(arg)));
  if (expr->IsCall("cast") && list[args[0]].type == expr->type) return args[0];

  std::string key = NodeKey(expr, args);
  if (const auto known = slots_by_key.find(key); known != slots_by_key.end()) return known->second;
  if (expr->kind == Expr::Kind::kLiteral || expr->type.id() == TypeId::kNull) {
    list.push_back(ConstantNode(expr->type, expr->literal));
  } else if (is_call) {
    list.push_back(FIRELINE_TRY(CompileCall(*expr, args)));
  } else {
    list.push_back({.type = expr->type, .input = ColumnRequest{expr->column, expr->view}});
  }
  return slots_by_key[std::move(key)] = list.size() - 1;
}

Result<ProgramNode> Program::Nodes::CompileCall(const Expr& call, std::span<const Slot> args) {
  CallSite site{call.name, call.type, {}};
  for (const Slot arg : args) {
    const ProgramNode& node = list[arg];
    site.args.push_back({arg, node.type, node.constant ? &*node.constant : nullptr});
  }
  ProgramNode node{.type = call.type, .kernel = FIRELINE_TRY(KernelTable::Instance().Make(site))};

  std::vector<const Column*> constants;
  constants.reserve(site.args.size());
  for (const CallSite::Argument& arg : site.args) constants.push_back(arg.constant);
  if (!std::ranges::contains(constants, nullptr)) {
    node.constant = FIRELINE_TRY(node.kernel({call.type, 1, constants}));
    return node;
  }
  for (const CallSite::Argument& arg : site.args) {
    node.args.push_back(arg.slot);
    ++list[arg.slot].uses;
  }
  return node;
}

Program::Program() : nodes_(std::make_unique<Nodes>()) {}

Program::~Program() = default;

Result<Program::Slot> Program::Add(const ExprPtr& expr) {
  const Slot slot = FIRELINE_TRY(nodes_->Add(expr));
  ++nodes_->list[slot].uses;
  return slot;
}

Result<Program::Slot> Program::Add(const ExprPtr& expr, std::vector<ColumnRequest>& requests) {
  const Slot slot = FIRELINE_TRY(Add(expr));
  for (const ColumnRequest& input : Inputs(slot)) {
    if (!std::ranges::contains(requests, input)) requests.push_back(input);
  }
  return slot;
}

std::vector<ColumnRequest> Program::Inputs(Slot slot) const {
  std::vector<ColumnRequest> inputs;
  std::unordered_set<Slot> seen;
  for (std::vector<Slot> pending = {slot}; !pending.empty();) {
    const Slot next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const ProgramNode& node = nodes_->list[next];
    if (node.input) inputs.push_back(*node.input);
    pending.insert(pending.end(), node.args.rbegin(), node.args.rend());
  }
  return inputs;
}

}  // namespace fireline
