#include "server/openapi.h"
#include "server/routes/routes.h"

namespace fireline::server {
namespace {

constexpr std::string_view kPrometheusType = "text/plain; version=0.0.4; charset=utf-8";

Reply GiveMetrics(Services& services) {
  return services.store.Read([&](FileStore& store) -> Reply {
    const std::vector<RunSummary> newest = FIRELINE_TRY(store.Newest());
    return Response{.body = services.traffic.Render() + RenderRunGauges(newest),
                    .content_type = std::string(kPrometheusType)};
  });
}

}  // namespace

void AddStatusRoutes(Routes& routes, Services& services) {
  // It leaves the store alone, so that a probe does not end a server that waits for a lock.
  routes.push_back({.method = "GET",
                    .path = "/healthz",
                    .summary = "Whether the server is up",
                    .is_public = true,
                    .answer = {{"status", kString, "ok", kRequired}},
                    .handle = [](const Call&) { return JsonResponse(R"({"status": "ok"})"); }});
  routes.push_back({.method = "GET",
                    .path = "/metrics",
                    .summary = "Requests and the newest runs, for Prometheus",
                    .answer_type = kPrometheusType,
                    .handle = [&](const Call&) { return GiveMetrics(services); }});
  routes.push_back({.method = "GET",
                    .path = "/openapi.json",
                    .summary = "This document",
                    .handle = [&](const Call&) { return JsonResponse(RenderOpenApi(routes)); }});
}

}  // namespace fireline::server
