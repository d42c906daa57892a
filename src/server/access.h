#pragma once

#include <string>

#include "server/http/message.h"

namespace fireline::server {

/// Whether a host's name or address, without a port, can only mean this machine.
bool IsLoopbackHost(const std::string& host);

/// Fails for a token that a header could not carry unchanged.
Status CheckToken(const std::string& token);

/// Lets in a request that has the token, as a bearer or as a basic password. Without a token, only
/// one addressed to loopback, which a page that rebinds its own name there is not. Either way, a
/// page of another origin is refused.
Refusable<void> Admit(const Request& request, const std::string& token);

}  // namespace fireline::server
