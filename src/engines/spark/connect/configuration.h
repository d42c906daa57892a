#pragma once

#include <optional>

#include "engines/spark/connect/client.h"
#include "engines/sql/session.h"

namespace fireline::spark {

/// Gives a session of our own the settings that our SQL is written for.
RpcResult<SessionSettings> ImposeSettings(Client& client);

/// Asks for the settings of a session that is not ours to change.
RpcResult<SessionSettings> LearnSettings(Client& client);

/// The number of fields past which Spark stops compiling a query into one loop. No answer depends
/// on it, so a server may refuse to tell or to change it, and is then not asked again.
class CompiledFieldsLimit {
 public:
  /// Reads the session's own limit.
  explicit CompiledFieldsLimit(Client& client);

  /// It is to be put back afterwards, since it would slow down the copying of wide rows.
  void SetLifted(bool lifted);

 private:
  Client* client_;
  std::optional<int> usual_;  ///< Not set if there is nothing to gain, or the server refuses.
};

}  // namespace fireline::spark
