#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "agent/assertions.h"
#include "agent/service.h"

namespace fireline::agent {

/// The four statistics of a suite, under the names of Great Expectations.
Json StatisticsOf(std::span<const AssertionResult> results);

/// A run of a suite as the body of `POST /save-results`, with a new key.
Submission SubmissionOf(const TableConfig& table, const SuiteConfig& suite,
                        std::span<const AssertionResult> results, std::string_view execution_type,
                        std::int64_t run_time);

}  // namespace fireline::agent
