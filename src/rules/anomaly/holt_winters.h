#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace fireline {

/// Additive Holt-Winters smoothing of evenly spaced values, with the three weights that make the
/// squared errors least. Gives the forecast of each value from those before it, and then of `ahead`
/// more. NaN marks a missing value, for which its forecast stands in. The model starts from the
/// first two cycles, so the series must span them.
std::vector<double> HoltWintersForecasts(std::span<const double> series, std::size_t period,
                                         std::size_t ahead);

}  // namespace fireline
