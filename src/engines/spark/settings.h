#pragma once

#include <string_view>

#include "engines/sql/session.h"

namespace fireline::spark {

inline constexpr const char* kAnsiSetting = "spark.sql.ansi.enabled";
inline constexpr const char* kTimeZoneSetting = "spark.sql.session.timeZone";

/// Notes the value that a session has for one of those.
void TakeSetting(std::string_view name, std::string_view value, SessionSettings& settings);

}  // namespace fireline::spark
