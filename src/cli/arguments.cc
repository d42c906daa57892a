#include "cli/arguments.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <string_view>

#include "core/secrets.h"
#include "core/text.h"

namespace fireline::cli {
namespace {

/// SQL that opens with `--comment` is no flag, since a flag's name never holds a blank.
bool OpensWithComment(std::string_view arg) {
  return arg.starts_with("--") && arg.find_first_of(" \n") < arg.find('=');
}

bool IsFlagWithValue(std::string_view arg) {
  return arg.starts_with("--") && arg != "--help" && arg != "--version";
}

}  // namespace

std::vector<std::string> ArrangeArguments(std::span<char* const> given) {
  std::vector<std::string> args(std::from_range, given);
  for (std::string& arg : args) {
    if (OpensWithComment(arg)) arg.insert(0, " ");
  }
  std::size_t command = 0;
  while (command < args.size() && IsFlagWithValue(args[command])) {
    command += args[command].contains('=') ? 1 : 2;
  }
  if (command < args.size()) {
    std::rotate(args.begin(), args.begin() + command, args.begin() + command + 1);
  }
  return args;
}

std::vector<std::string> MaskedArguments(const std::vector<std::string>& args) {
  std::vector<std::string> masked;
  for (const std::string& arg : args) {
    // A webhook's whole URL is its secret, and a JDBC URL may have one in any form.
    const auto is_secret = [](std::string_view flag) {
      return flag == "--webhook" || flag == "--ch-jdbc";
    };
    if (!masked.empty() && is_secret(masked.back())) {
      masked.emplace_back("***");
    } else if (const std::size_t equals = arg.find('=');
               equals != std::string::npos && is_secret(arg.substr(0, equals))) {
      masked.push_back(arg.substr(0, equals) + "=***");
    } else {
      masked.push_back(MaskSecrets(arg));
    }
  }
  return masked;
}

void HideSecrets(std::span<char* const> given) {
  for (const auto& [arg, masked] :
       std::views::zip(given, MaskedArguments({given.begin(), given.end()}))) {
    if (masked != arg) std::strncpy(arg, masked.c_str(), std::strlen(arg));
  }
}

std::string WithoutUrls(std::string message, std::span<const std::string> args) {
  for (const std::string& arg : args) {
    const std::size_t scheme_end = arg.find("://");
    if (scheme_end != std::string::npos)
      message = ReplaceAll(message, arg.substr(scheme_end), "://…");
  }
  return message;
}

bool AsksForJson(std::span<const std::string> args) {
  return std::ranges::contains(args, "--format=json") ||
         std::ranges::adjacent_find(args, [](const std::string& flag, const std::string& value) {
           return flag == "--format" && value == "json";
         }) != args.end();
}

}  // namespace fireline::cli
