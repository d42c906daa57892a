#pragma once

#include "store/run_store.h"

namespace fireline {

/// The store of `fireline serve` at a URL. It sends nothing until it is used, and tries a call
/// again if the server may soon be back.
Result<std::unique_ptr<RunStore>> OpenRemoteStore(const std::string& url,
                                                  const ConnectionOptions& connection,
                                                  const std::stop_token& stop);

}  // namespace fireline
