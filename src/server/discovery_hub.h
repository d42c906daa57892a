#pragma once

#include <string>

#include "fireline/connection_options.h"
#include "server/http/message.h"
#include "store/registry.h"

namespace fireline::server {

/// A catalog service that owns the ids of tables. Thread-safe.
struct DiscoveryHub {
  std::string url;
  ConnectionOptions connection;

  [[nodiscard]] Status CheckSettings() const;
  /// Refuses with 404 if the hub has no such table, and with 502 if it gives no answer.
  [[nodiscard]] Refusable<TableIds> Lookup(const TableName& name) const;
};

}  // namespace fireline::server
