#include "metrics/states/quantiles.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "metrics/states/ranking.h"

namespace fireline {
namespace {

constexpr double kMostLevels = 32;
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

}  // namespace

SketchShape SketchShape::ForRankError(double error) {
  return {.size = static_cast<int>(std::min(std::ceil(kMostLevels / error), 1e9)),
          .shrinking_factor = 1};
}

double SketchShape::RankError() const { return kMostLevels / size; }

QuantileSketchState::QuantileSketchState(SketchShape shape) : shape_(shape) { AddLevel(); }

QuantileSketchState QuantileSketchState::FromGrid(SketchShape shape, std::span<const double> grid,
                                                  std::int64_t count) {
  QuantileSketchState sketch(shape);
  const std::span<const double> middles = grid.subspan(1, grid.size() - 2);
  const std::int64_t parts = std::ssize(middles);
  if (count <= parts) {
    for (std::int64_t i = 0; i < count; ++i)
      sketch.Add(middles.subspan((((2 * i) + 1) * parts) / (2 * count), 1));
    return sketch;
  }
  for (std::int64_t i = 0; i < parts; ++i) {
    std::int64_t weight = (count * (i + 1) / parts) - (count * i / parts);
    if (std::isnan(middles[i])) sketch.nans_ += std::exchange(weight, 0);
    // A value of level h stands for 2^h rows.
    for (std::size_t height = 0; weight > 0; ++height, weight /= 2) {
      if (height == sketch.levels_.size()) sketch.AddLevel();
      if (weight % 2 == 1) sketch.levels_[height].values.push_back(middles[i]);
      sketch.held_ += weight % 2;
    }
  }
  sketch.count_ = count;
  sketch.extremes_ = {grid.front(), grid.back()};
  return sketch;
}

void QuantileSketchState::AddLevel() {
  const double size = shape_.size * std::pow(shape_.shrinking_factor, levels_.size());
  levels_.push_back({.capacity = 2 * (static_cast<std::size_t>(std::ceil(size / 2)) + 1)});
  capacity_ += levels_.back().capacity;
}

void QuantileSketchState::Add(std::span<const double> values) {
  count_ += std::ssize(values);
  extremes_.Add(values);
  while (!values.empty()) {
    // As many as would go in one at a time before the next compaction.
    const auto part = values.first(std::min(values.size(), capacity_ + 1 - held_));
    values = values.subspan(part.size());
    std::vector<double>& bottom = levels_.front().values;
    const std::size_t before = bottom.size();
    AppendNumbers(part, bottom);
    nans_ += static_cast<std::int64_t>(before + part.size() - bottom.size());
    held_ += bottom.size() - before;
    if (held_ > capacity_) CompactLowestFullLevel();
  }
}

void QuantileSketchState::CompactLowestFullLevel() {
  std::size_t height = 0;
  while (levels_[height].values.size() < levels_[height].capacity) ++height;
  std::vector<double> sorted = std::exchange(levels_[height].values, {});
  const std::size_t full = height;
  std::optional<double> unpaired;
  if (sorted.size() % 2 == 1) unpaired = sorted.back();
  sorted.resize(sorted.size() / 2 * 2);
  SortNumbers(sorted);
  // Half of a sorted level is sorted, so while it would fill the next, it may as well go on up.
  // That halves the sorting, but Deequ's own shape must compact just as Deequ does.
  do {
    if (sorted.size() % 2 == 1) levels_[height].values.push_back(sorted.back());
    // Starting at 0, 1, 1, 0, 0, 1, 1… makes the errors of successive compactions cancel.
    const std::size_t start = (++levels_[height].compactions / 2) % 2;
    const std::size_t half = sorted.size() / 2;
    for (std::size_t i = 0; i < half; ++i) sorted[i] = sorted[start + (2 * i)];
    sorted.resize(half);
    held_ -= half;
    if (++height == levels_.size()) AddLevel();
  } while (shape_.shrinking_factor == 1 && sorted.size() >= levels_[height].capacity);
  levels_[height].values.append_range(sorted);
  sorted.assign(unpaired ? 1 : 0, unpaired.value_or(0));
  levels_[full].values = std::move(sorted);
}

void QuantileSketchState::Merge(const QuantileSketchState& other) {
  if (other.empty()) return;
  if (empty()) {
    *this = other;
    return;
  }
  while (levels_.size() < other.levels_.size()) AddLevel();
  for (std::size_t height = 0; height < other.levels_.size(); ++height) {
    levels_[height].values.append_range(other.levels_[height].values);
  }
  held_ += other.held_;
  count_ += other.count_;
  nans_ += other.nans_;
  extremes_.least = std::min(extremes_.least, other.extremes_.least);
  extremes_.greatest = std::max(extremes_.greatest, other.extremes_.greatest);
  while (held_ >= capacity_) CompactLowestFullLevel();
}

double QuantileSketchState::Min() const { return nans_ == count_ ? kNotANumber : extremes_.least; }

double QuantileSketchState::Max() const { return nans_ > 0 ? kNotANumber : extremes_.greatest; }

std::vector<QuantileSketchState::Item> QuantileSketchState::Items() const {
  std::vector<Item> items;
  for (std::size_t height = 0; height < levels_.size(); ++height) {
    for (const double value : levels_[height].values) {
      items.push_back({value, std::int64_t{1} << height});
    }
  }
  std::ranges::sort(items, {}, &Item::value);
  if (nans_ > 0) items.push_back({kNotANumber, nans_});
  return items;
}

std::optional<double> QuantileSketchState::Quantile(double quantile) const {
  if (empty()) return std::nullopt;
  std::int64_t rank = RankOf(quantile, count_);
  if (rank == 1) return Min();
  if (rank == count_) return Max();
  for (const Item& item : Items()) {
    rank -= item.weight;
    if (rank <= 0) return item.value;
  }
  return Max();
}

}  // namespace fireline
