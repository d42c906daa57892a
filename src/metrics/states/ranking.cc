#include "metrics/states/ranking.h"

#include <hwy/contrib/sort/vqsort.h>

namespace fireline {
namespace {

/// Fewer numbers are not worth looking for a faster way.
constexpr std::size_t kFewestToScale = 256;

/// Writes each number times `scale`. False unless division gives every one of them back exactly.
bool ScaleToUnits(std::span<const double> numbers, double scale, std::int32_t* units) {
  // A sum with this is rounded to a whole number, which its lowest bits then hold.
  constexpr double kRounder = 0x1.8p52;
  double misses = 0;
#pragma omp simd reduction(+ : misses)
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    units[i] =
        static_cast<std::int32_t>(std::bit_cast<std::uint64_t>((numbers[i] * scale) + kRounder));
    misses += units[i] / scale == numbers[i] ? 0.0 : 1.0;
  }
  return misses == 0;
}

/// False, with nothing moved, if their range is wider than their number.
bool SortByCounting(std::span<const std::int32_t> units, double scale, double* sorted) {
  std::int32_t least = INT32_MAX;
  std::int32_t greatest = INT32_MIN;
  for (const std::int32_t unit : units) {
    least = std::min(least, unit);
    greatest = std::max(greatest, unit);
  }
  const std::int64_t range = std::int64_t{greatest} - least;
  if (range > std::ssize(units)) return false;
  std::vector<std::size_t> counts(range + 1);
  for (const std::int32_t unit : units) ++counts[unit - least];
  for (double unit = least; const std::size_t count : counts)
    sorted = std::fill_n(sorted, count, unit++ / scale);
  return true;
}

/// Most doubles began as counts, prices or readings with few decimals. As 32-bit integers, twice
/// as many fit in a vector register. False, with nothing moved, for any others.
bool SortAsUnits(std::span<double> numbers) {
  constexpr std::size_t kSample = 32;
  constexpr std::array<double, 5> kScales = {1, 10, 100, 1'000, 10'000};
  std::array<std::int32_t, kSample> sample{};
  const auto* scale = std::ranges::find_if(kScales, [&](double each) {
    return ScaleToUnits(numbers.first(kSample), each, sample.data());
  });
  if (scale == kScales.end()) return false;
  std::vector<std::int32_t> units(numbers.size());
  if (!ScaleToUnits(numbers, *scale, units.data())) return false;
  if (SortByCounting(units, *scale, numbers.data())) return true;
  hwy::VQSort(units.data(), units.size(), hwy::SortAscending());
  std::ranges::transform(units, numbers.begin(), [by = *scale](double unit) { return unit / by; });
  return true;
}

}  // namespace

void SortNumbers(std::span<double> numbers) {
  if (numbers.size() < kFewestToScale || !SortAsUnits(numbers))
    hwy::VQSort(numbers.data(), numbers.size(), hwy::SortAscending());
}

}  // namespace fireline
