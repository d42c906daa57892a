#include "core/text.h"
#include "formats/odcs/quality.h"

namespace fireline::odcs {

Result<Rule> CustomRule(const QualityEntry& entry) {
  return EvaluationError("Fireline cannot run a custom rule for the engine {}",
                         Quoted(TextAt(entry.node, "engine")));
}

}  // namespace fireline::odcs
