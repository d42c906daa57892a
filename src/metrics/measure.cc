#include "metrics/measure.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace fireline {

std::size_t MeasureSet::Add(Measure measure) {
  std::string question;
  const auto add_part = [&](const std::string& part) {
    question += fmt::format("{}:{}", part.size(), part);
  };
  add_part(fmt::format("{} {} {} {}", std::to_underlying(measure.kind), measure.args.size(),
                       measure.sketch.size, measure.sketch.shrinking_factor));
  add_part(fmt::format("{} {}", measure.quantiles.empty(), measure.interpolates));
  add_part(fmt::format("{} {} {} {}", measure.keeps_repeats, measure.shown.size(),
                       measure.trend.increasing, measure.trend.strictly));
  add_part(measure.sql);
  add_part(Fingerprint(measure.filter));
  for (const ExprPtr& arg : measure.args) add_part(Fingerprint(arg));
  for (const ExprPtr& cell : measure.shown) add_part(Fingerprint(cell));
  for (const ExprPtr& group : measure.by) add_part(Fingerprint(group));
  // Lookups are never shared, since each has its own way to read the other source.
  if (measure.kind == Measure::Kind::kLookup) add_part(std::to_string(measures_.size()));

  const auto [entry, is_new] = index_.try_emplace(std::move(question), measures_.size());
  if (is_new) {
    measures_.push_back(std::move(measure));
  } else {
    Measure& shared = measures_[entry->second];
    shared.examples = std::max(shared.examples, measure.examples);
    shared.top_bins = std::max(shared.top_bins, measure.top_bins);
    shared.least_rows = std::min(shared.least_rows, measure.least_rows);
    shared.higher_moments = shared.higher_moments || measure.higher_moments;
    shared.quantiles.append_range(measure.quantiles);
  }
  return entry->second;
}

}  // namespace fireline
