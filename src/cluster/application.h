#pragma once

#include <string>

#include "cluster/rest_api.h"

namespace fireline::cluster {

// Each gives the REST API of a Spark application: that with the id, or else the first whose name
// holds "connect", or else the first.

/// Of those that YARN is running, through its proxy.
Result<RestApi> ApplicationOnYarn(const RestApi& resource_manager, const std::string& id);

/// Of those that a Spark UI or a history server shows.
Result<RestApi> ApplicationOnUi(const RestApi& ui, const std::string& id);

}  // namespace fireline::cluster
