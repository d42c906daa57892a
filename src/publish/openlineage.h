#pragma once

#include <vector>

#include "lineage/fields.h"
#include "lineage/model.h"

namespace fireline::publish {

/// The events of an execution's start and end.
std::vector<Json> OpenLineageEvents(const lineage::Application& application,
                                    const lineage::Execution& execution);

}  // namespace fireline::publish
