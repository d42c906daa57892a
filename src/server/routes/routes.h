#pragma once

#include <optional>

#include "server/discovery_hub.h"
#include "server/lineage_intake.h"
#include "server/prometheus.h"
#include "server/route.h"
#include "server/shared_store.h"

namespace fireline::server {

/// What routes work with. It outlives them.
struct Services {
  SharedStore store;
  std::optional<DiscoveryHub> hub;
  LineageIntake lineage;
  Traffic traffic;
};

// Each group of routes is in a file of its own, and is listed in `Serve`.

void AddConfigRoute(Routes& routes, Services& services);
void AddSaveRoute(Routes& routes, Services& services);
void AddTableRoutes(Routes& routes, Services& services);
void AddSuiteRoutes(Routes& routes, Services& services);
void AddResultRoutes(Routes& routes, Services& services);
void AddStoreRoutes(Routes& routes, Services& services);
void AddLineageRoute(Routes& routes, Services& services);
void AddStatusRoutes(Routes& routes, Services& services);
void AddPageRoutes(Routes& routes, Services& services);

// So that a route reads as a table.
using enum Property::Kind;
using enum Property::Need;

}  // namespace fireline::server
