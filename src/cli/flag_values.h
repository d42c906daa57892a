#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fireline/error.h"

namespace CLI {
class Option;
class Validator;
}  // namespace CLI

namespace fireline::cli {

/// Splits `K=V`. An error opens with `usage`, such as "--tag takes K=V, and".
Result<std::pair<std::string, std::string>> SplitPair(const std::string& text,
                                                      std::string_view usage);

/// Splits at commas, but not at the one in `decimal(10,2)`.
std::vector<std::string> SplitList(const std::vector<std::string>& lists);

/// A check of a flag for the parser, so that an unset shell variable is not taken for no flag.
std::string RefuseEmpty(const std::string& text);

/// A check of a flag for the parser, from which `ChoicesOf` gets the words back for completion.
CLI::Validator OneOf(const std::vector<std::string>& words);
std::vector<std::string> ChoicesOf(CLI::Option& option);

/// The values of `--param`. Of two for one name, the later wins.
Result<std::map<std::string, std::string, std::less<>>> ParametersOfFlags(
    const std::vector<std::string>& flags);

/// The values of `--tag`.
Result<std::map<std::string, std::string, std::less<>>> TagsOfFlags(
    const std::vector<std::string>& flags);

/// Microseconds since 1970.
Result<std::int64_t> TimeOfFlag(std::string_view flag, const std::string& text);

}  // namespace fireline::cli
