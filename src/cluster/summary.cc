#include "cluster/summary.h"

#include "cluster/readings.h"
#include "core/error.h"

namespace fireline::cluster {

Result<Json> Summarize(const RestApi& application) {
  const Json about = FIRELINE_TRY(application.Get(""));
  Json summary = {{"application", {{"id", WordsIn(about, "id")}, {"name", WordsIn(about, "name")}}},
                  {"findings", Json::array()}};
  FIRELINE_TRY(SummarizeStages(application, summary));
  FIRELINE_TRY(SummarizeExecutors(application, summary));
  return summary;
}

}  // namespace fireline::cluster
