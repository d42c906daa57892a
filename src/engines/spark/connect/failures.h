#pragma once

#include <string_view>

#include "engines/spark/connect/rpc.h"
#include "engines/spark/endpoint.h"
#include "fireline/error.h"

namespace fireline::spark {

/// Whether Spark answered with an error class that starts like this.
bool HasErrorClass(const RpcFailure& failure, std::string_view prefix);

/// A failure on one line, with no secret, Java stack or plan.
Error ExplainFailure(const RpcFailure& failure, const Endpoint& endpoint);

}  // namespace fireline::spark
