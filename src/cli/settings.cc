#include "cli/settings.h"

#include "core/environment.h"
#include "core/error.h"
#include "core/from_chars.h"
#include "core/text.h"

namespace fireline::cli {

std::string SettingOf(const std::string& flag, const char* variable, std::string_view otherwise) {
  if (!flag.empty()) return flag;
  const std::string value = FromEnvironment(variable);
  return value.empty() ? std::string(otherwise) : value;
}

Result<std::int64_t> NumberSetting(const char* name, const std::string& flag, const char* variable,
                                   std::int64_t otherwise) {
  const std::string text = SettingOf(flag, variable, std::to_string(otherwise));
  if (const auto number = NumberFromChars<std::int64_t>(text)) return *number;
  return UsageError("{} takes a whole number, not {}", flag.empty() ? variable : name,
                    Quoted(text));
}

Result<std::filesystem::path> FolderSetting(const std::string& flag, const char* variable,
                                            std::string_view in_home) {
  std::string folder = SettingOf(flag, variable, "~/" + std::string(in_home));
  if (!folder.starts_with("~/")) return folder;
  if (FromEnvironment("HOME").empty()) return UsageError("neither {} nor HOME is set", variable);
  return std::filesystem::path(FromEnvironment("HOME")) / folder.substr(2);
}

}  // namespace fireline::cli
