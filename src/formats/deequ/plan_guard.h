#pragma once

#include <string>
#include <string_view>

#include "fireline/error.h"

namespace fireline {

/// The read-only guard for a Spark Connect plan. Gives the plan to send, or refuses it unless it is
/// a relation made only of parts that are known to read, with SQL that passes the guard too.
Result<std::string> GuardPlan(std::string_view plan);

}  // namespace fireline
