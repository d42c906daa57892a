#pragma once

#include <span>
#include <string>
#include <vector>

namespace fireline::cli {

/// The arguments after the program's name, ready for the parser. Flags that stand before the
/// command, as scq's global ones do, are moved behind it.
std::vector<std::string> ArrangeArguments(std::span<char* const> given);

/// With `***` for every secret.
std::vector<std::string> MaskedArguments(const std::vector<std::string>& args);

/// Overwrites the secrets in the process's own arguments, which other users can list.
void HideSecrets(std::span<char* const> given);

/// A parser's message without the URLs that it quotes, since one may hold a secret.
std::string WithoutUrls(std::string message, std::span<const std::string> args);

/// Found without parsing, since a usage error must come in the format that was asked for.
bool AsksForJson(std::span<const std::string> args);

}  // namespace fireline::cli
