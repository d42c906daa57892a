#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/http/message.h"
#include "store/registry.h"

namespace fireline::server {

/// The entries of an uploaded suite as an agent needs them: in the words of Great Expectations
/// 0.18, with the suite's parameters filled in. The text must have passed `CheckJson`.
Refusable<std::vector<Assertion>> AssertionsIn(std::string_view document);

}  // namespace fireline::server
