#pragma once

#include <expected>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fireline/records.h"

namespace fireline::records {

/// For a terminal. Each row is one of `ListProblems`, with its location as text.
std::string RenderProblems(const std::string& source, const std::optional<Counters>& counters,
                           std::span<const std::vector<Value>> problems, std::size_t most,
                           bool colour);

/// An object of the counts by name.
std::string RenderCountersJson(const Counters& counters);

using QualityVerdict = std::expected<void, Issue>;
std::string RenderQuality(const QualityVerdict& verdict, const Counters& counters, bool colour);
std::string RenderQualityJson(const QualityVerdict& verdict, const Counters& counters);

}  // namespace fireline::records
