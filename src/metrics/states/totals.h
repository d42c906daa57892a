#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "fireline/value.h"

namespace fireline {

struct CountState {
  std::int64_t rows = 0;

  void Merge(const CountState& other) { rows += other.rows; }
};

/// The least and greatest values in Spark's order; null while there are none. An engine need
/// only fill the side that its measure asks for.
struct ExtremesState {
  Value min;
  Value max;

  void Merge(const ExtremesState& other);
};

/// A sum that never wraps: exact for integers and decimals, and compensated for doubles.
struct SumState {
  std::int64_t count = 0;
  Int128 exact = 0;        ///< Unscaled.
  std::int64_t wraps = 0;  ///< The true sum is `exact` + `wraps` * 2^128.
  double floating = 0;
  double compensation = 0;  ///< What rounding has taken from `floating`.

  void Add(std::span<const std::int64_t> values);
  void Add(std::span<const Int128> values);
  void Add(std::span<const double> values);
  void Merge(const SumState& other);

  /// For values of `type`: a bigint or a decimal while the sum fits one, and otherwise a double.
  [[nodiscard]] std::optional<Value> Total(const Type& type) const;
  [[nodiscard]] std::optional<double> Mean(const Type& type) const;
};

}  // namespace fireline
