#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "fireline/report.h"

namespace fireline {

/// Fills a report's metrics, with one entry however many rules measured the same.
class MetricList {
 public:
  explicit MetricList(std::vector<Metric>& metrics) : metrics_(&metrics) {}

  /// Adds a rule's metrics, and points its result and its groups at those that they judged.
  void Add(std::span<const Metric> own, RuleResult& result);

 private:
  std::vector<Metric>* metrics_;
  std::map<std::string, std::size_t> places_;
};

}  // namespace fireline
