#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "engines/sql/session.h"
#include "fireline/connection_options.h"

namespace fireline {

/// The dialect of the server that an engine's URL names; none for `local`. Anything else is a usage
/// error, which does not repeat the URL, as it may hold a secret.
Result<std::optional<Dialect>> DialectOfEngine(std::string_view engine);

/// Opens a session with the server that a URL names.
Result<std::unique_ptr<SqlSession>> Connect(const std::string& url,
                                            const ConnectionOptions& options,
                                            const std::stop_token& stop);

}  // namespace fireline
