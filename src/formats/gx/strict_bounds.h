#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/text.h"

namespace fireline::gx {

/// Whether 0.18 ignores `strict_min` and `strict_max` on a type that heeds them in 1.x. All such
/// types bound a whole number.
inline bool IsNeverStrictBefore1(std::string_view type) {
  static constexpr auto kTypes = std::to_array<std::string_view>(
      {"expect_column_value_lengths_to_be_between",
       "expect_column_unique_value_count_to_be_between", "expect_table_row_count_to_be_between",
       "expect_table_column_count_to_be_between"});
  return std::ranges::contains(kTypes, AsciiLower(type));
}

}  // namespace fireline::gx
