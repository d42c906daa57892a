#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engines/local/files/listing.h"
#include "engines/local/table.h"
#include "expr/expr.h"

namespace fireline {

/// The columns that `key=value` folders make, typed as Spark infers them.
struct Partitions {
  Schema schema;
  std::vector<std::vector<Value>> values;  ///< For each file, one for each column.

  /// A key that is pinned as a string keeps its spelling.
  static Partitions Of(std::span<const SourceFile> files, std::span<const Field> pinned);

  /// Whether an unbound predicate may be true on some row of each file.
  [[nodiscard]] std::vector<bool> MayMatch(const ExprPtr& where, std::int64_t now) const;
};

/// A table with its files' partition columns added. As in Spark, they come last, and hide any
/// column of the same name in the files.
std::unique_ptr<Table> AddPartitionColumns(std::unique_ptr<Table> table, Partitions partitions);

}  // namespace fireline
