#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "fireline/error.h"

namespace fireline {

// Deequ's JSON, and Python's, has bare `NaN`, `Infinity` and `-Infinity`. Parsing makes them
// strings.

using Json = nlohmann::ordered_json;

/// With those words in quotes. Fails, with the line, where it is nested too deep to parse safely.
Result<std::string> AsStrictJson(std::string_view text);

/// Fails, with the line, unless the text is one JSON value.
Status CheckJson(std::string_view text);

/// For text that passed `CheckJson`, or a value within it.
Json ParseJson(std::string_view text);

/// The text of each item of a checked array or object, so that it can be kept byte for byte.
std::vector<std::string_view> ItemTexts(std::string_view container);

/// The text of a checked object's member.
std::optional<std::string_view> MemberText(std::string_view object, std::string_view key);

/// A number, or a string that spells NaN or an infinity.
std::optional<double> NumberIn(const Json& json);

/// Null if it is absent, or if `object` is no object.
const Json& MemberOf(const Json& object, std::string_view key);

/// A member that is a string.
std::optional<std::string> TextIn(const Json& object, std::string_view key);

}  // namespace fireline
