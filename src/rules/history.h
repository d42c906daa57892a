#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fireline/error.h"
#include "fireline/report.h"

namespace fireline {

struct PastValue {
  std::int64_t at = 0;  ///< Microseconds since 1970.
  double value = 0;
};

/// Which runs make a baseline.
struct HistoryFilter {
  std::map<std::string, std::string, std::less<>> tags;  ///< A run must have all of these.
  std::optional<std::int64_t> from;                      ///< Inclusive, as is `to`.
  std::optional<std::int64_t> to;
};

/// The runs that came before the one being judged.
class MetricHistory {
 public:
  virtual ~MetricHistory() = default;

  /// One value for each run that has the metric, oldest first. A metric is known by its entity,
  /// instance, name, filter, group and variant.
  [[nodiscard]] virtual Result<std::vector<PastValue>> ValuesOf(
      const Metric& metric, const HistoryFilter& filter) const = 0;

  /// The wanted metrics of the newest run that has any, among those at a wanted time. It finds
  /// groups that have vanished, so a history that keeps no groups need not give it.
  [[nodiscard]] virtual Result<std::vector<Metric>> LatestMetrics(
      const HistoryFilter& /*filter*/, const std::function<bool(std::int64_t)>& /*wants_time*/,
      const std::function<bool(const Metric&)>& /*wants_metric*/) const {
    return {};
  }
};

}  // namespace fireline
