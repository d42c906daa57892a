#include "metrics/states/ranking.h"

#include <array>
#include <random>

#include <gtest/gtest.h>

namespace fireline {
namespace {

TEST(SortNumbers, AgreesWithTheStandardSortOnWholeNumbersAndNearMisses) {
  constexpr std::array<double, 5> kStarts = {-30, 0, 1e15 - 200, -0x1p53, 1e19};
  constexpr std::array<double, 5> kStrangers = {0.5, 1e-300, 1e14, INFINITY, -INFINITY};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<double> numbers(1 + (random() % 1000));
    const double start = kStarts.at(random() % kStarts.size());
    const std::size_t range = 1 + (random() % 600);
    for (double& number : numbers) number = start + static_cast<double>(random() % range);
    if (round % 3 == 0) numbers[random() % numbers.size()] = kStrangers.at(random() % 5);
    std::vector<double> expected = numbers;
    std::ranges::sort(expected);
    SortNumbers(numbers);
    ASSERT_EQ(numbers, expected);
  }
}

TEST(SortNumbers, AgreesWithTheStandardSortOnDecimalsAndNearMisses) {
  constexpr std::array<std::int64_t, 4> kStarts = {-300, 1, INT32_MIN - 1LL, INT32_MAX - 500};
  constexpr std::array<std::uint64_t, 3> kRanges = {500, 1'000'000, 1ULL << 32};
  std::mt19937_64 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::vector<double> numbers(200 + (random() % 500));
    const std::int64_t start = kStarts.at(random() % kStarts.size());
    const std::uint64_t range = kRanges.at(random() % kRanges.size());
    const double scale = std::pow(10, random() % 6);
    for (double& number : numbers)
      number = static_cast<double>(start + static_cast<std::int64_t>(random() % range)) / scale;
    if (round % 3 == 0) numbers.back() = std::nextafter(numbers.back(), INFINITY);
    std::vector<double> expected = numbers;
    std::ranges::sort(expected);
    SortNumbers(numbers);
    ASSERT_EQ(numbers, expected);
  }
}

}  // namespace
}  // namespace fireline
