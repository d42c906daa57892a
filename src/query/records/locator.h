#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engines/local/eval/evaluator.h"
#include "query/records/stored_records.h"

namespace fireline::records {

/// Finds where an error was raised: the first frame of its causes that passes the options' filters.
class Locator {
 public:
  static Result<std::unique_ptr<Locator>> Make(const StoredRecords& records);

  /// Null if no frame passes.
  [[nodiscard]] Result<Value> Find(const Value& issue) const;
  [[nodiscard]] Type type() const;
  /// Whether issues that `Visit::counts_alike` takes for the same have one location.
  [[nodiscard]] bool TreatsAlike() const;

 private:
  explicit Locator(const QueryOptions& options) : options_(options) {}
  [[nodiscard]] Result<bool> Passes(std::span<const Value* const> inputs) const;

  const QueryOptions& options_;
  Schema schema_;  ///< Of what the filter may read.
  Program program_;
  std::optional<Program::Slot> filter_;
  std::vector<ColumnRequest> requests_;
};

}  // namespace fireline::records
