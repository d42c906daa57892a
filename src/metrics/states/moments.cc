#include "metrics/states/moments.h"

#include <cstddef>

namespace fireline {
namespace {

Centre CentreOf(std::span<const double> values) {
  const double origin = values.front();
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < values.size(); ++i) sum += values[i] - origin;
  return {origin, sum / static_cast<double>(values.size())};
}

}  // namespace

void MomentsState::Add(std::span<const double> values) {
  if (values.empty()) return;
  const Centre centre = CentreOf(values);
  double squares = 0;
  double cubes = 0;
  double fourths = 0;
#pragma omp simd reduction(+ : squares, cubes, fourths)
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double distance = (values[i] - centre.origin) - centre.offset;
    const double square = distance * distance;
    squares += square;
    cubes += square * distance;
    fourths += square * square;
  }
  Merge({std::ssize(values), centre, squares, cubes, fourths});
}

// Pébay's pairwise update, written with each side's share of the rows.
void MomentsState::Merge(const MomentsState& other) {
  if (other.count == 0) return;
  if (count == 0) {
    *this = other;
    return;
  }
  const auto total = static_cast<double>(count + other.count);
  const double mine = static_cast<double>(count) / total;
  const double theirs = static_cast<double>(other.count) / total;
  const double gap = mean.GapTo(other.mean);
  const double between = gap * gap * mine * theirs * total;
  m4 += other.m4 + (between * gap * gap * ((mine * mine) - (mine * theirs) + (theirs * theirs))) +
        (6 * gap * gap * ((mine * mine * other.m2) + (theirs * theirs * m2))) +
        (4 * gap * ((mine * other.m3) - (theirs * m3)));
  m3 += other.m3 + (between * gap * (mine - theirs)) +
        (3 * gap * ((mine * other.m2) - (theirs * m2)));
  m2 += other.m2 + between;
  mean.offset += gap * theirs;
  count += other.count;
}

void ComomentsState::Add(std::span<const double> xs, std::span<const double> ys) {
  if (xs.empty()) return;
  const Centre x_centre = CentreOf(xs);
  const Centre y_centre = CentreOf(ys);
  double x_squares = 0;
  double y_squares = 0;
  double products = 0;
#pragma omp simd reduction(+ : x_squares, y_squares, products)
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const double x = (xs[i] - x_centre.origin) - x_centre.offset;
    const double y = (ys[i] - y_centre.origin) - y_centre.offset;
    x_squares += x * x;
    y_squares += y * y;
    products += x * y;
  }
  Merge({std::ssize(xs), x_centre, y_centre, x_squares, y_squares, products});
}

void ComomentsState::Merge(const ComomentsState& other) {
  if (other.count == 0) return;
  if (count == 0) {
    *this = other;
    return;
  }
  const double theirs = static_cast<double>(other.count) / static_cast<double>(count + other.count);
  const double weight = static_cast<double>(count) * theirs;
  const double x_gap = x_mean.GapTo(other.x_mean);
  const double y_gap = y_mean.GapTo(other.y_mean);
  xx += other.xx + (x_gap * x_gap * weight);
  yy += other.yy + (y_gap * y_gap * weight);
  xy += other.xy + (x_gap * y_gap * weight);
  x_mean.offset += x_gap * theirs;
  y_mean.offset += y_gap * theirs;
  count += other.count;
}

}  // namespace fireline
