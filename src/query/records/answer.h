#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/error.h"
#include "engines/sql/session.h"

namespace fireline::records {

/// The rows of a query's answer, on their way to a sink, up to a limit.
class Answer {
 public:
  Answer(ResultSink sink, std::optional<std::int64_t> limit)
      : sink_(std::move(sink)), rows_left_(limit.value_or(INT64_MAX)) {}

  Status Begin(std::span<const Field> fields) const {
    std::vector<ResultColumn> columns;
    for (const auto& [name, type] : fields) columns.push_back({name, type});
    return sink_.on_columns(columns);
  }

  /// Returns whether more rows are wanted.
  Result<bool> Add(std::span<const Value> row) {
    if (rows_left_ > 0) rows_left_ = FIRELINE_TRY(sink_.on_row(row)) ? rows_left_ - 1 : 0;
    return rows_left_ > 0;
  }

 private:
  ResultSink sink_;
  std::int64_t rows_left_;
};

/// Distinct values without nulls, which an answer lists in order.
class ValueSet {
 public:
  void Add(const Value& value) {
    if (!value.is_null()) values_.insert(value);
  }
  [[nodiscard]] Value AsArrayOf(TypeId element) const {
    return Value::Nested({values_.begin(), values_.end()}, Type::Array(element));
  }

 private:
  std::set<Value> values_;
};

}  // namespace fireline::records
