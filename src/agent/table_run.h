#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "agent/assertions.h"
#include "agent/config.h"
#include "agent/engines.h"

namespace fireline::agent {

/// A result for each of a suite's assertions, in order; or why the suite could not run.
using SuiteResults = Result<std::vector<AssertionResult>>;

struct TableResults {
  std::vector<SuiteResults> suites;  ///< In the config's order.
  std::vector<std::string> notes;
  bool is_malformed = false;  ///< Whether local files have rows that do not parse.
};

/// Runs all the suites of a table together, so that each engine scans it once for them all where it
/// can. Given both servers, what one cannot run goes to the other. Nothing is saved.
TableResults RunTable(const TableConfig& table, const Engines& engines, std::int64_t now);

}  // namespace fireline::agent
