#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "fireline/error.h"
#include "fireline/value.h"

namespace fireline {

/// The values of `--param`, by name.
using Parameters = std::map<std::string, std::string, std::less<>>;

bool IsParameterNameByte(char c);

/// Whether the text is one `${name}` and nothing else.
bool IsLoneParameter(std::string_view text);

/// What a lone `${name}` stands for: a number or a boolean if its text is plainly one (`007` is
/// not), and a string otherwise. A usage error if it was not given.
Result<Value> ParameterValue(std::string_view name, const Parameters& parameters);

/// Replaces each `${name}` in plain text, passing the value through `escape` if there is one.
/// `$${` stands for `${` itself.
Result<std::string> FillParameters(
    std::string_view text, const Parameters& parameters,
    const std::function<std::string(std::string_view)>& escape = nullptr);

}  // namespace fireline
