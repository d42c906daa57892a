#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "repository/repository.h"
#include "rules/history.h"

namespace fireline::repository {

/// What a repository holds: one value for each key and metric, however often it was saved.
class PastRuns {
 public:
  static Result<PastRuns> Load(Repository& repository);

  [[nodiscard]] bool exists() const { return exists_; }
  /// How many entries were not understood.
  [[nodiscard]] std::int64_t unread() const { return unread_; }
  [[nodiscard]] bool HasAnalyzer(const std::string& name) const {
    return analyzers_.contains(name);
  }

  /// By date, and then by tags.
  [[nodiscard]] std::vector<ResultKey> Keys() const;
  [[nodiscard]] std::vector<Metric> MetricsOf(const ResultKey& key) const;
  /// In the order of `Keys`.
  [[nodiscard]] std::vector<std::pair<ResultKey, double>> SeriesOf(const Metric& metric) const;

 private:
  using Key = std::pair<std::int64_t, decltype(ResultKey::tags)>;

  void Add(const Run& run);

  bool exists_ = false;
  std::int64_t unread_ = 0;
  std::set<std::string> analyzers_;
  std::vector<Metric> metrics_;                 ///< Each once, for its names.
  std::map<std::string, std::size_t> numbers_;  ///< From a metric's identity to its place there.
  std::map<Key, std::map<std::size_t, double>> values_;
};

}  // namespace fireline::repository
