#include "report/profile/distribution_bars.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace fireline {
namespace {

constexpr std::size_t kMostBars = 16;

/// A bin with anything in it is never blank, and none is so tall as to touch the line above.
std::string BarsOf(std::span<const double> heights) {
  static constexpr std::array kBlocks = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇"};
  std::string bars;
  for (const double height : heights) {
    const auto level = std::lround(7 * height / std::ranges::max(heights));
    bars += kBlocks.at(height > 0 ? std::max(1L, level) : 0);
  }
  return bars;
}

/// Equal bins from the first percentile to the last, so that an outlier does not flatten the rest.
/// The values between two percentiles are taken to be evenly spread.
std::vector<double> BinsOfPercentiles(std::span<const double> percentiles) {
  // Halved, since the gap between two doubles may not be one.
  const double width = (percentiles.back() / 2) - (percentiles.front() / 2);
  if (width <= 0) return {1};
  const auto position = [&](double value) {
    return ((value / 2) - (percentiles.front() / 2)) / width * kMostBars;
  };
  std::vector<double> bins(kMostBars);
  for (std::size_t i = 0; i + 1 < percentiles.size(); ++i) {
    const double from = position(percentiles[i]);
    const double to = position(percentiles[i + 1]);
    const std::size_t first = std::min(kMostBars - 1, static_cast<std::size_t>(from));
    if (from >= to) bins[first] += 1;
    for (std::size_t bin = first; from < to && bin < kMostBars; ++bin) {
      const auto edge = static_cast<double>(bin);
      bins[bin] += std::max(0.0, std::min(to, edge + 1) - std::max(from, edge)) / (to - from);
    }
  }
  return bins;
}

/// For whole numbers or dates in a short range: bins of a whole width, whose counts are exact.
std::vector<double> BinsOfWholeValues(const ColumnProfile& column) {
  const Int128 low = column.minimum.value().integer();
  const Int128 range = column.maximum.value().integer() - low;
  const Int128 width = (range / kMostBars) + 1;
  std::vector<double> bins(static_cast<std::size_t>(range / width) + 1);
  for (const auto& [value, count] : column.histogram) {
    if (value.is_null()) continue;
    // The table may have changed between the scans.
    const Int128 bin = std::clamp<Int128>((value.integer() - low) / width, 0, bins.size() - 1);
    bins[static_cast<std::size_t>(bin)] += static_cast<double>(count);
  }
  // The last bin may be narrower than the rest.
  bins.back() *= static_cast<double>(width) / static_cast<double>((range % width) + 1);
  return bins;
}

}  // namespace

Bins BinsOf(const ColumnProfile& column) {
  const Type& type = column.type;
  const bool is_whole = type.IsIntegral() || type.id() == TypeId::kDate;
  if (is_whole && !column.histogram.empty() && column.minimum && column.maximum)
    return {BinsOfWholeValues(column), false};
  if ((!type.IsNumeric() && !type.IsTemporal()) || column.percentiles.empty()) return {};
  return {BinsOfPercentiles(column.percentiles), true};
}

std::string DistributionBars(const ColumnProfile& column) {
  if (column.type.IsNumeric() || column.type.IsTemporal()) return BarsOf(BinsOf(column).heights);
  std::vector<double> counts;
  for (const auto& [value, count] : column.histogram) {
    if (!value.is_null() && counts.size() < kMostBars) counts.push_back(static_cast<double>(count));
  }
  return BarsOf(counts);
}

}  // namespace fireline
