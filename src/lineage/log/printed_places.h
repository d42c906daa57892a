#pragma once

#include <string_view>

#include "lineage/fields.h"
#include "lineage/log/plan_text.h"
#include "lineage/place.h"

namespace fireline::lineage {

/// What a scan reads; empty for any other operator. `location` is as Spark prints it.
Place SourceOfPrinted(std::string_view name, std::string_view location);

/// What a write changes; empty for any other operator.
Place TargetOfPrinted(const PrintedNode& node);

}  // namespace fireline::lineage
