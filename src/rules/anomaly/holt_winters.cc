#include "rules/anomaly/holt_winters.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>

#include <nlopt.h>

namespace fireline {
namespace {

/// Of the level, the trend and the season.
using SmoothingWeights = std::array<double, 3>;

class SeasonalModel {
 public:
  SeasonalModel(std::span<const double> series, std::size_t period)
      : series_(series), period_(period) {
    std::vector<double> start;
    for (std::size_t i = 0; i < 2 * period; ++i) start.push_back(ValueOrStandIn(i));
    const auto middle = start.begin() + static_cast<std::ptrdiff_t>(period);
    const double first = std::accumulate(start.begin(), middle, 0.0);
    const double second = std::accumulate(middle, start.end(), 0.0);
    const auto length = static_cast<double>(period);
    level_ = first / length;
    trend_ = (second - first) / (length * length);
    for (std::size_t i = 0; i < period; ++i) season_.push_back(start[i] - level_);
  }

  [[nodiscard]] std::vector<double> Forecasts(const SmoothingWeights& weights,
                                              std::size_t ahead) const {
    const auto [alpha, beta, gamma] = weights;
    std::vector<double> forecasts(series_.size() + ahead);
    std::vector<double> season = season_;
    double level = level_;
    double trend = trend_;
    for (std::size_t i = 0; i < forecasts.size(); ++i) {
      double& offset = season[i % period_];
      forecasts[i] = level + trend + offset;
      const double value =
          i < series_.size() && !std::isnan(series_[i]) ? series_[i] : forecasts[i];
      const double next_level = (alpha * (value - offset)) + ((1 - alpha) * (level + trend));
      offset = (gamma * (value - level - trend)) + ((1 - gamma) * offset);
      trend = (beta * (next_level - level)) + ((1 - beta) * trend);
      level = next_level;
    }
    return forecasts;
  }

  [[nodiscard]] double SquaredError(const SmoothingWeights& weights) const {
    const std::vector<double> forecasts = Forecasts(weights, 0);
    double sum = 0;
    for (std::size_t i = 0; i < series_.size(); ++i) {
      const double error = series_[i] - forecasts[i];
      if (!std::isnan(series_[i])) sum += error * error;
    }
    return sum;
  }

 private:
  /// For a missing value, the first at the same place in a cycle, or else the first of all.
  [[nodiscard]] double ValueOrStandIn(std::size_t place) const {
    if (!std::isnan(series_[place])) return series_[place];
    for (std::size_t i = place % period_; i < series_.size(); i += period_) {
      if (!std::isnan(series_[i])) return series_[i];
    }
    return series_.front();
  }

  std::span<const double> series_;
  std::size_t period_;
  double level_ = 0;
  double trend_ = 0;
  std::vector<double> season_;
};

/// Remembers the best weights tried, since the optimiser may give up after it has passed them.
struct WeightSearch {
  const SeasonalModel& model;
  SmoothingWeights best = {0.3, 0.1, 0.1};
  double first_error = model.SquaredError(best);
  double least_error = first_error;

  /// The error is relative to the first, so that the metric's unit does not steer the search.
  static double Objective(unsigned /*count*/, const double* point, double* gradient, void* self) {
    constexpr double kStep = 1e-6;
    WeightSearch& search = *static_cast<WeightSearch*>(self);
    const SmoothingWeights weights = {point[0], point[1], point[2]};
    const double error = search.model.SquaredError(weights);
    if (error < search.least_error) {
      search.least_error = error;
      search.best = weights;
    }
    for (std::size_t i = 0; gradient != nullptr && i < weights.size(); ++i) {
      SmoothingWeights moved = weights;
      moved[i] += kStep;
      gradient[i] = (search.model.SquaredError(moved) - error) / kStep / search.first_error;
    }
    return error / search.first_error;
  }
};

SmoothingWeights FitWeights(const SeasonalModel& model) {
  WeightSearch search{model};
  if (!std::isnormal(search.first_error)) return search.best;
  SmoothingWeights weights = search.best;
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
      nlopt_create(NLOPT_LD_LBFGS, weights.size()), nlopt_destroy);
  nlopt_set_lower_bounds1(optimiser.get(), 0);
  nlopt_set_upper_bounds1(optimiser.get(), 1);
  nlopt_set_min_objective(optimiser.get(), WeightSearch::Objective, &search);
  nlopt_set_vector_storage(optimiser.get(), 5);
  nlopt_set_ftol_rel(optimiser.get(), 1e-10);
  nlopt_set_maxeval(optimiser.get(), 200);
  double error = 0;
  nlopt_optimize(optimiser.get(), weights.data(), &error);
  return search.best;
}

}  // namespace

std::vector<double> HoltWintersForecasts(std::span<const double> series, std::size_t period,
                                         std::size_t ahead) {
  const SeasonalModel model(series, period);
  return model.Forecasts(FitWeights(model), ahead);
}

}  // namespace fireline
