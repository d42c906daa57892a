#include "engines/dataset.h"

#include "core/error.h"
#include "engines/marked_rows.h"

namespace fireline {

Status Dataset::CheckFolder(const std::string& folder, bool /*overwrite*/) {
  return UsageError("saved states hold no rows to write to {}", folder);
}

Result<std::unique_ptr<MarkedRows>> Dataset::Mark(std::span<const Measure> /*marks*/) {
  return UsageError("saved states hold no rows to look at");
}

}  // namespace fireline
