#pragma once

#include <string>
#include <vector>

#include "cluster/rest_api.h"

namespace fireline::cluster {

/// Why a Spark application is slow: `findings` in sentences, and the figures behind them.
Result<Json> Summarize(const RestApi& application);

// Its parts. Each adds its fields to the summary, and its sentences to the findings.
Status SummarizeStages(const RestApi& application, Json& summary);
Status SummarizeExecutors(const RestApi& application, Json& summary);

}  // namespace fireline::cluster
