#pragma once

#include <cstddef>
#include <span>

#include "fireline/report.h"

namespace fireline {

/// A grouped rule's outcome: the worst of its groups', with their rows added up.
Outcome SummariseGroups(std::span<const GroupResult> groups, std::size_t examples);

}  // namespace fireline
