#pragma once

#include <string>

#include "fireline/report.h"
#include "rules/suite.h"

namespace fireline {

// What tells one metric from another, within a run and across runs.

/// The parameters that the metric's names leave out: `pattern=^N\d+$`.
std::string VariantOf(const MetricRule& body);

/// For a row rule's compliance, whose name may be cut short or be the suite's own.
std::string VariantOf(const Rule& rule);

/// A digest of a group's names and values. Types do not count, so `7` in a CSV file and in an
/// `int` column are one group.
std::string GroupIdOf(const Value& group);
/// Empty if the metric has no group.
std::string GroupIdOf(const Metric& metric);

/// Text that two metrics share exactly when they measure the same thing.
std::string IdentityOf(const Metric& metric);

}  // namespace fireline
