#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "fireline/error.h"

namespace fireline::cli {

/// The flag, or else the variable, or else the default.
std::string SettingOf(const std::string& flag, const char* variable,
                      std::string_view otherwise = "");
/// The same for a whole number. `name` is the flag's.
Result<std::int64_t> NumberSetting(const char* name, const std::string& flag, const char* variable,
                                   std::int64_t otherwise);
/// The same for a folder, whose default is in the user's home.
Result<std::filesystem::path> FolderSetting(const std::string& flag, const char* variable,
                                            std::string_view in_home);

}  // namespace fireline::cli
