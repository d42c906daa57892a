#pragma once

#include <optional>
#include <string_view>

#include <nlohmann/json.hpp>

#include "store/run_store.h"

// The JSON of `RunStore`'s calls between `--store URL` and the server. Unlike a report's, it keeps
// every value's type. Reading throws on JSON of another shape. Fields may be added, never changed.

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& target, const std::optional<T>& value) {
    target = value ? json(*value) : json();
  }
  static void from_json(const json& source, std::optional<T>& value) {
    value = source.is_null() ? std::nullopt : std::optional(source.get<T>());
  }
};

namespace fireline {

inline constexpr std::string_view kStoreCallsPath = "/api/v1/store/";

void to_json(nlohmann::json& json, const Value& value);
void from_json(const nlohmann::json& json, Value& value);
void to_json(nlohmann::json& json, const RuleResult& result);
void from_json(const nlohmann::json& json, RuleResult& result);
void to_json(nlohmann::json& json, RunStatus status);
void from_json(const nlohmann::json& json, RunStatus& status);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Metric, entity, instance, name, value, error, where, group,
                                   variant, group_id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, status, suite, source, location, engine, rows, results,
                                   metrics, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunKey, dataset, at, tags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VerdictCounts, passed, failed, warnings, errors, skipped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSummary, id, key, status, suite, source, engine, rows,
                                   excluded, verdicts, location)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredWrite, job, output, run, at, details)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredColumn, name, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredRun, summary, report, columns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunFilter, dataset, tags, from, to, with_excluded, last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MetricPoint, run, at, excluded, value, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedRun, id, replaced, excluded)

inline std::string WireText(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace fireline
