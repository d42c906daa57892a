#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "report/json_writer.h"
#include "store/runs.h"

namespace fireline {

/// A table for each dataset.
std::string RenderRuns(std::span<const RunSummary> runs, bool colour = false);
std::string RenderRunsJson(std::span<const RunSummary> runs,
                           std::span<const std::string> notes = {});

std::string RunJson(const RunSummary& run);
/// An object that has only its `version` so far.
JsonObject HistoryJson();

/// `9 passed, 2 failed`
std::string VerdictsPhrase(const VerdictCounts& counts);
std::string TagsPhrase(const Tags& tags);

/// `2031-06-10 12:00:00`, in UTC, or only the day.
std::string RunTimePhrase(std::int64_t at, bool day_only = false);
bool IsMidnight(std::int64_t at);

}  // namespace fireline
