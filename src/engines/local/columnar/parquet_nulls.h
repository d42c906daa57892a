#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <parquet/column_page.h>
#include <parquet/column_reader.h>

#include "fireline/error.h"

namespace fireline {

/// Tells which rows of a flat column's page have a value.
class DefinitionLevels {
 public:
  /// Turns to a page, and gives the bytes of its values, which follow the levels.
  Result<std::span<const std::uint8_t>> Start(const parquet::DataPage& page, bool is_optional);

  /// Sets `valid` for the next rows, and gives how many of them have a value.
  Result<std::size_t> Decode(std::span<std::uint8_t> valid);

 private:
  bool page_has_nulls_ = false;
  parquet::LevelDecoder decoder_;
  std::vector<std::int16_t> levels_;
};

/// Parquet stores no value for a null. Moves the first `present` values out to the rows that are
/// valid, and gives the other rows `blank`.
template <class T>
void SpreadValues(std::span<T> values, std::span<const std::uint8_t> valid, std::size_t present,
                  const T& blank) {
  constexpr std::size_t kLongRun = 16;
  std::size_t end = values.size();
  if ((end - present) * kLongRun < end) {
    while (present < end) {
      const auto* null = static_cast<const std::uint8_t*>(memrchr(valid.data(), 0, end));
      const std::size_t row = null - valid.data();
      const std::size_t run = end - row - 1;
      present -= run;
      std::copy_backward(values.data() + present, values.data() + present + run,
                         values.data() + end);
      values[row] = blank;
      end = row;
    }
    return;
  }
  // Frequent nulls would defeat the branch predictor, so the flag picks the source.
  while (present < end) {
    present -= valid[--end];
    const std::array<const T*, 2> sources = {&blank, values.data() + present};
    values[end] = *sources[valid[end]];
  }
}

}  // namespace fireline
