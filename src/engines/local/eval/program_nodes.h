#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engines/local/eval/evaluator.h"
#include "engines/local/eval/kernels/kernel.h"

namespace fireline {

/// One distinct subexpression: a constant, an input or a call.
struct ProgramNode {
  Type type;
  std::optional<Column> constant;  ///< Flat, with one row.
  std::optional<ColumnRequest> input;
  Kernel kernel;
  std::vector<Program::Slot> args;
  /// The calls that read it, and the times that `Program::Add` has handed it out.
  std::size_t uses = 0;
};

struct Program::Nodes {
  Result<Slot> Add(const ExprPtr& expr);
  Result<ProgramNode> CompileCall(const Expr& call, std::span<const Slot> args);

  std::deque<ProgramNode> list;  ///< By slot. A deque, since kernels point into constants.
  std::unordered_map<std::string, Slot> slots_by_key;
};

}  // namespace fireline
