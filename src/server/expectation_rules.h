#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/suite.h"

namespace fireline::server {

/// The rule that `check` makes of each entry of an uploaded suite. An entry that it cannot run
/// still gives a rule, with a name. The text must have passed `AssertionsIn`.
Result<std::vector<Rule>> RulesOf(std::string_view document, std::optional<std::int64_t> now = {});

/// Which of those rules Fireline's agent could not run as `check` does, and why.
std::vector<std::string> NotesOn(const std::vector<Rule>& rules);

}  // namespace fireline::server
