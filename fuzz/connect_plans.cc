// The plan that the guard gives back to be sent must pass the guard unchanged.

#include "formats/deequ/plan_guard.h"
#include "target.h"

namespace fireline {

void Fuzz(std::string_view input) {
  const Result<std::string> plan = GuardPlan(input);
  if (!plan) return;
  const Result<std::string> again = GuardPlan(*plan);
  Require(again && *again == *plan, "the plan to be sent is not the one that was guarded");
}

}  // namespace fireline
