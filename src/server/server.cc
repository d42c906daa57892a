#include "server/server.h"

#include "server/access.h"
#include "server/router.h"
#include "server/routes/routes.h"

namespace fireline::server {

Status Serve(const ServerOptions& options) {
  const std::string& host = options.listen.host;
  const bool has_tls = !options.listen.certificate_file.empty();
  FIRELINE_TRY(CheckToken(options.token));
  if (options.token.empty() && !IsLoopbackHost(host)) {
    return UsageError(
        "to listen on {}, which is not loopback, the server needs a token; set "
        "FIRELINE_SERVER_TOKEN or give --token-file",
        host);
  }
  if (IsStoreUrl(options.store)) return UsageError("a server's --store must be a file");
  std::optional<DiscoveryHub> hub;
  if (!options.hub_url.empty())
    FIRELINE_TRY(hub.emplace(options.hub_url, options.hub_connection).CheckSettings());

  Services services{SharedStore(FIRELINE_TRY(FileStore::Open(options.store, StoreAccess::kCreate))),
                    std::move(hub),
                    {options.lineage, options.log}};
  Routes routes;
  for (const auto add :
       {AddConfigRoute, AddSaveRoute, AddTableRoutes, AddSuiteRoutes, AddResultRoutes,
        AddStoreRoutes, AddLineageRoute, AddStatusRoutes, AddPageRoutes}) {
    add(routes, services);
  }
  Router router(routes, options.token, services.traffic, options.log);
  const auto on_listening = [&](int port) {
    if (!has_tls && !IsLoopbackHost(host))
      options.log("without --tls-cert, the token and the results cross the network in clear");
    return options.on_listening(fmt::format("{}://{}:{}", has_tls ? "https" : "http",
                                            host.contains(':') ? '[' + host + ']' : host, port));
  };
  return Listen(options.listen, router, on_listening, options.stop);
}

}  // namespace fireline::server
