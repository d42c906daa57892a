#pragma once

#include <span>
#include <string>

#include "agent/agent.h"

namespace fireline::agent {

/// The statistics of each suite that ran, as SparkDQAgent returns them.
std::string SummaryJson(const AgentRun& run);

/// The same for people, with each rule that did not pass.
std::string SummaryTable(const AgentRun& run, bool colour);

RunStatus StatusOf(const SuiteRun& suite);

}  // namespace fireline::agent
