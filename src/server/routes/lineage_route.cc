#include "server/routes/routes.h"

namespace fireline::server {
namespace {

Reply TakeSpoolLines(const Call& call, Services& services) {
  const std::vector<StoredWrite> writes = FIRELINE_TRY(services.lineage.Take(call.body["lines"]));
  FIRELINE_TRY(services.store.Write([&](FileStore& store) -> Refusable<void> {
    FIRELINE_TRY(store.SaveLineage(writes));
    return {};
  }));
  services.lineage.Deliver();
  return JsonResponse(Json{{"writes", writes.size()}}.dump());
}

}  // namespace

void AddLineageRoute(Routes& routes, Services& services) {
  routes.push_back(
      {.method = "POST",
       .path = "/api/v1/lineage/spool",
       .summary = "Take lineage from Spark's listener",
       .body = Properties{{"lines", kArray, "Those of a spool, from its start line on", kRequired}},
       .allows_unknown = true,
       .answer = {{"writes", kInteger, "How many writes were stored", kRequired}},
       .handle = [&services](const Call& call) { return TakeSpoolLines(call, services); }});
}

}  // namespace fireline::server
