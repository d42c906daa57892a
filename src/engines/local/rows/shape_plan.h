#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <arrow/type_fwd.h>

#include "engines/local/eval/evaluator.h"
#include "engines/local/table.h"
#include "engines/marked_rows.h"

namespace fireline {

/// Turns a table's batches into those of some outputs. A shape is computed only for the rows that
/// have it, so a reason costs nothing for the rows that pass. Thread-safe once made.
class ShapePlan {
 public:
  /// The outputs must outlive the plan.
  static Result<std::unique_ptr<ShapePlan>> Make(Table& table, std::span<const RowOutput> outputs);

  [[nodiscard]] std::span<const ColumnRequest> requests() const { return requests_; }
  [[nodiscard]] const std::shared_ptr<arrow::Schema>& SchemaOf(std::size_t output) const {
    return schemas_[output];
  }

  /// An output's rows, from a batch of `requests()`.
  [[nodiscard]] Result<std::shared_ptr<arrow::RecordBatch>> Build(std::size_t output,
                                                                  const Batch& batch) const;

 private:
  class Rows;
  using Array = std::shared_ptr<arrow::Array>;

  struct Node {
    Shape::Kind kind = Shape::Kind::kStruct;
    ArrowType type;
    std::optional<Program::Slot> when;
    std::optional<Program::Slot> value;
    std::optional<std::size_t> stored;  ///< In place of `value`, a request for a stored column.
    std::string zone;                   ///< Of the timestamps in `value`.
    std::vector<Node> children;
    std::vector<std::size_t> inputs;  ///< The requests that it reads, but for those of `when`.
  };

  Result<Node> Compile(const Shape& shape, Table& table, std::vector<std::size_t>& inputs);
  Status CompileValue(ExprPtr value, Table& table, Node& node);
  Result<Program::Slot> CompileExpr(const ExprPtr& expr, std::vector<std::size_t>& inputs);
  std::size_t Request(ColumnRequest request);

  Result<Array> BuildNullable(const Node& node, Rows& rows) const;
  Result<Array> BuildPresent(const Node& node, Rows& rows) const;
  Result<Array> BuildList(const Node& node, Rows& rows) const;

  Program program_;
  std::vector<ColumnRequest> requests_;
  std::vector<Node> outputs_;
  std::vector<std::shared_ptr<arrow::Schema>> schemas_;
};

}  // namespace fireline
