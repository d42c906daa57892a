#pragma once

#include <optional>
#include <string_view>

#include "core/json.h"
#include "formats/deequ/analyzer.h"

namespace fireline::repository {

/// Which releases of Deequ can load an analyzer. One that cannot refuses the whole repository.
enum class Loadable { kByAll, kByLater, kByNone };

Loadable LoadableBy(std::string_view analyzer_name);

/// For an analyzer that some release can load.
Json AnalyzerJson(const DeequAnalyzer& analyzer);

/// Nothing if it is unknown or malformed.
std::optional<DeequAnalyzer> AnalyzerIn(const Json& json);

/// Whether Deequ may drop a filter or an option on loading, and so take it for a plainer analyzer.
bool DeequSimplifies(const Json& analyzer);

}  // namespace fireline::repository
