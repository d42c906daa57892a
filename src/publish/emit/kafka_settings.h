#pragma once

#include "lineage/settings.h"

namespace fireline::publish {

/// librdkafka's settings, from a job's, which were written for the Java client.
lineage::Settings::Values ProducerSettings(const lineage::Settings& settings);

}  // namespace fireline::publish
