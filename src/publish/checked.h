#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "fireline/report.h"
#include "lineage/fields.h"
#include "lineage/model.h"

namespace fireline::publish {

/// A check's report, and what a catalogue calls its source.
struct Checked {
  const Report& report;
  const lineage::NamedDataset& dataset;
  std::int64_t at = 0;  ///< Milliseconds since 1970.
  std::string run_id;
  std::string where;  ///< What restricted the run to some rows, if anything did.

  /// The source's own name for a column that the suite names.
  [[nodiscard]] std::string FieldOf(const std::string& key) const;

  /// By column and by Deequ's name, the metrics that describe all the rows.
  [[nodiscard]] std::map<std::string, std::map<std::string, Value>> ColumnMetrics() const;
};

/// Assertions, their results, and a profile.
std::vector<Json> DataHubQuality(const Checked& checked);
/// One run, whose input has the quality facets.
std::vector<Json> OpenLineageQuality(const Checked& checked, const std::string& space);

}  // namespace fireline::publish
