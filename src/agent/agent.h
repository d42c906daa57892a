#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "agent/spool.h"
#include "agent/table_run.h"

namespace fireline::agent {

inline constexpr int kMostAtOnce = 8;

struct AgentOptions {
  Engines engines;
  std::string execution_type = "MANUAL";
  std::int64_t now = 0;  ///< The clock that rules see, and the time of the run.
};

struct SuiteRun {
  std::string key;
  SuiteResults results;
  std::optional<Delivery> delivery;  ///< Not set if there was nothing to save.
};

struct AgentRun {
  std::vector<SuiteRun> suites;  ///< In the config's order.
  std::vector<std::string> notes;
  bool is_malformed = false;  ///< As in `TableResults`.
};

/// Runs the tables, and saves each suite's results by way of the spool, 8 at a time.
AgentRun RunAndSave(std::span<const TableConfig> tables, const AgentOptions& options,
                    const Service& service, const Spool& spool);

}  // namespace fireline::agent
