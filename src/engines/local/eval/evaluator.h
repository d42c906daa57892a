#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "engines/local/column/batch.h"
#include "expr/expr.h"
#include "fireline/error.h"

namespace fireline {

/// Bound expressions compiled together, so that what they share is computed once a batch.
/// Once built it is read-only, and any number of evaluators may use it at once.
class Program {
 public:
  using Slot = std::size_t;

  Program();
  ~Program();

  /// Compiles a bound expression. Equal trees get the same slot. A failure, such as a bad
  /// regular expression, leaves the program usable.
  Result<Slot> Add(const ExprPtr& expr);
  /// The same, and appends to `requests` those of the slot's inputs that it lacks.
  Result<Slot> Add(const ExprPtr& expr, std::vector<ColumnRequest>& requests);

  /// The columns that evaluating the slot reads.
  [[nodiscard]] std::vector<ColumnRequest> Inputs(Slot slot) const;

 private:
  friend class Evaluator;
  struct Nodes;
  std::unique_ptr<Nodes> nodes_;
};

/// Evaluates a program's slots on demand, batch after batch, with Spark's semantics. Whatever
/// depends on one dictionary column alone runs once per dictionary, and gives a dictionary
/// column. Not thread-safe: keep one per chunk.
class Evaluator {
 public:
  /// `requests` says what each column of the batches is, and covers the inputs of the slots
  /// that will be asked for.
  Evaluator(const Program& program, std::span<const ColumnRequest> requests,
            std::stop_token stop = {});
  ~Evaluator();

  /// Forgets the previous batch. `batch` must live until the next call.
  void SetBatch(const Batch& batch);

  /// The slot's column, with the batch's number of rows, valid until the next batch. It may be a
  /// dictionary column. A failure spoils only the slots that depend on the failed one.
  Result<const Column*> Evaluate(Program::Slot slot);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The value of a bound expression that reads no column.
Result<Value> EvaluateConstant(const ExprPtr& expr);

/// Spark's cast with ANSI off, for a pair of types that the binder accepts. The result may point
/// into `column`'s text.
Column CastColumn(const Column& column, const Type& type);

}  // namespace fireline
