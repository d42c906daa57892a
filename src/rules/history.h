#pragma once

#include <cstdint>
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
};

}  // namespace fireline
