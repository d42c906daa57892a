#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "rules/suite.h"

namespace fireline::repository {

/// An item of a run's `metricMap`.
struct Entry {
  Json analyzer;
  Json metric;
  std::string display;  ///< The analyzer as Scala prints it. Only for entries to be saved.
};

struct Run {
  ResultKey key;
  std::vector<Entry> entries;
};

using RunVisitor = std::function<void(const Run&)>;

/// Reads Deequ's JSON array of runs, one at a time. Blank text has none.
Status ReadRuns(std::string_view text, const RunVisitor& visit);

/// The same array with this run in it. A run of the same key is merged, new entries winning, and
/// every other run and entry keeps its bytes.
Result<std::string> WithRun(std::string_view text, const Run& run);

/// A run as an item of that array.
Json ToJson(const Run& run);

/// A key's date in microseconds; nothing if it is beyond the year 9999 as milliseconds.
std::optional<std::int64_t> MicrosOf(const ResultKey& key);

/// The millisecond in which a time falls.
std::int64_t DateOf(std::int64_t micros);

}  // namespace fireline::repository
