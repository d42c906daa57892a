#pragma once

#include "engines/spark/connect/client.h"
#include "engines/sql/session.h"

namespace fireline::spark {

/// Runs a plan once and streams its result, resuming wherever the stream is dropped.
/// However it ends, the server has been told to stop and forget the operation.
Status Execute(Client& client, const wire::Plan& plan, const ResultSink& sink);

}  // namespace fireline::spark
