#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "store/runs.h"

namespace fireline::server {

/// Counts the requests of each route since the start. Thread-safe.
class Traffic {
 public:
  void Count(const std::string& route, int status, std::chrono::duration<double> took);

  /// In Prometheus's text format.
  [[nodiscard]] std::string Render() const;

 private:
  static constexpr std::array kBucketSeconds = {0.005, 0.025, 0.1, 0.5, 2.5, 10.0};

  struct OfRoute {
    std::map<int, std::int64_t> by_status;
    std::array<std::int64_t, kBucketSeconds.size()> within{};
    std::int64_t count = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string, OfRoute> routes_;
};

/// The time and verdicts of each run, as gauges labelled with its dataset and suite.
std::string RenderRunGauges(std::span<const RunSummary> runs);

}  // namespace fireline::server
