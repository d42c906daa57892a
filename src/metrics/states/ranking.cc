#include "metrics/states/ranking.h"

#include <hwy/contrib/sort/vqsort.h>

#include "metrics/states/extreme_numbers.h"

namespace fireline {
namespace {

/// Ages, counts and minutes are whole numbers within a narrow range, which are sorted several times
/// faster by counting. False, with nothing moved, for any others.
bool SortByCounting(std::span<double> numbers) {
  constexpr std::size_t kFewest = 256;
  constexpr double kLargest = 1e15;  // Differences of whole numbers below it are exact.
  const auto is_whole = [](double number) {
    return std::abs(number) < kLargest &&
           static_cast<double>(static_cast<std::int64_t>(number)) == number;
  };
  if (numbers.size() < kFewest || !std::ranges::all_of(numbers, is_whole)) return false;
  ExtremeNumbers extremes;
  extremes.Add(numbers);
  const double least = extremes.least;
  const double range = extremes.greatest - least;
  if (range > static_cast<double>(numbers.size())) return false;
  std::vector<std::size_t> counts(static_cast<std::size_t>(range) + 1);
  for (const double number : numbers) ++counts[static_cast<std::int64_t>(number - least)];
  double* next = numbers.data();
  for (double number = least; const std::size_t count : counts)
    next = std::fill_n(next, count, number++);
  return true;
}

}  // namespace

void SortNumbers(std::span<double> numbers) {
  if (!SortByCounting(numbers)) hwy::VQSort(numbers.data(), numbers.size(), hwy::SortAscending());
}

}  // namespace fireline
