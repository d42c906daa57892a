#pragma once

#include <string>

#include "fireline/connection_options.h"
#include "fireline/error.h"

namespace fireline::trino {

/// A coordinator, and who we are to it. No field holds a control character, so each can be a
/// header's value.
struct Endpoint {
  std::string origin;  ///< `https://host:443`
  std::string user;    ///< May be empty beside a token, which then names the user.
  std::string password;
  std::string token;  ///< Never set together with a password.
  std::string catalog;
  std::string schema;
};

/// Reads `trino://USER[:PASSWORD]@HOST[:PORT][/CATALOG[/SCHEMA]][?ssl=true][&token=TOKEN]`.
/// Refuses to send a secret in clear to another machine. No error repeats a part of the URL, as
/// a badly escaped password can end up in any of them.
Result<Endpoint> ParseEndpoint(const std::string& url, const ConnectionOptions& options);

}  // namespace fireline::trino
