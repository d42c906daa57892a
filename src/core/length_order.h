#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

namespace fireline {

/// The rows, from the shortest text to the longest, but for those beyond 255 bytes. Loops over
/// texts in this order end where the processor predicts.
std::vector<std::uint32_t> InOrderOfLength(std::span<const std::string_view> texts,
                                           const std::ranges::sized_range auto& rows) {
  const auto bin_of = [&](std::uint32_t row) {
    return std::min<std::size_t>(texts[row].size(), 255);
  };
  std::array<std::uint32_t, 256> next{};
  for (const std::uint32_t row : rows) ++next[bin_of(row)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  std::vector<std::uint32_t> ordered(rows.size());
  for (const std::uint32_t row : rows) ordered[next[bin_of(row)]++] = row;
  return ordered;
}

}  // namespace fireline
