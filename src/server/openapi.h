#pragma once

#include <string>

#include "server/route.h"

namespace fireline::server {

/// An OpenAPI 3.1 document.
std::string RenderOpenApi(const Routes& routes);

}  // namespace fireline::server
