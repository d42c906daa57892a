#include "metrics/states/exact_quantiles.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "metrics/states/ranking.h"

namespace fireline {
namespace {

constexpr std::size_t kValuesOfRun = 1 << 18;

/// The part of a run that may still hold the value that is sought.
struct Candidates {
  const KeptArray<double>* run = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  /// Where the values that pass the test end.
  [[nodiscard]] std::size_t EndOf(const auto& test) const {
    const auto places = std::views::iota(begin, end);
    const auto passes = [&](std::size_t place) { return test(run->At(place)); };
    return begin + (std::ranges::partition_point(places, passes) - places.begin());
  }
};

/// The weighted median of the middles, which rules out a quarter of the candidates at least.
double PivotOf(std::span<const Candidates> parts) {
  std::vector<std::pair<double, std::size_t>> middles;
  std::size_t total = 0;
  for (const Candidates& part : parts) {
    middles.emplace_back(part.run->At(part.begin + (part.size() / 2)), part.size());
    total += part.size();
  }
  std::ranges::sort(middles);
  auto middle = middles.begin();
  for (std::size_t seen = middle->second; 2 * seen < total; seen += middle->second) ++middle;
  return middle->first;
}

}  // namespace

double Interpolate(double position, double lower, double upper) {
  const double below = std::floor(position);
  if (below == position || lower == upper) return lower;
  return ((below + 1 - position) * lower) + ((position - below) * upper);
}

void ExactQuantilesState::Add(std::span<const double> values) {
  AppendNumbers(values, unsorted_);
  count_ += std::ssize(values);
  if (unsorted_.size() >= kValuesOfRun) Sort();
}

void ExactQuantilesState::Merge(const ExactQuantilesState& other) {
  runs_.append_range(other.runs_);
  unsorted_.append_range(other.unsorted_);
  count_ += other.count_;
  if (!overflow) overflow = other.overflow;
  if (unsorted_.size() >= kValuesOfRun) Sort();
}

void ExactQuantilesState::Sort() {
  if (unsorted_.empty()) return;
  SortNumbers(unsorted_);
  unsorted_.shrink_to_fit();
  runs_.push_back(std::make_shared<KeptArray<double>>(std::exchange(unsorted_, {}), overflow));
}

double ExactQuantilesState::At(std::int64_t index) const {
  std::vector<Candidates> parts;
  for (const auto& run : runs_) parts.push_back({run.get(), 0, run->size()});
  for (auto rank = static_cast<std::size_t>(index); !parts.empty();) {
    const double pivot = PivotOf(parts);
    std::vector<Candidates> below = parts;
    std::vector<Candidates> above = parts;
    std::size_t less = 0;
    std::size_t at_most = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      above[i].begin = below[i].end = parts[i].EndOf([&](double value) { return value < pivot; });
      above[i].begin = above[i].EndOf([&](double value) { return value <= pivot; });
      less += below[i].size();
      at_most += above[i].begin - parts[i].begin;
    }
    if (rank >= less && rank < at_most) return pivot;
    parts = std::move(rank < less ? below : above);
    if (rank >= less) rank -= at_most;
    std::erase_if(parts, [](const Candidates& part) { return part.size() == 0; });
  }
  return std::numeric_limits<double>::quiet_NaN();
}

std::optional<double> ExactQuantilesState::Interpolated(double quantile) const {
  if (count_ == 0) return std::nullopt;
  const double position = static_cast<double>(count_ - 1) * quantile;
  return Interpolate(position, At(std::llround(std::floor(position))),
                     At(std::llround(std::ceil(position))));
}

std::optional<double> ExactQuantilesState::Observed(double quantile) const {
  if (count_ == 0) return std::nullopt;
  return At(RankOf(quantile, count_) - 1);
}

}  // namespace fireline
