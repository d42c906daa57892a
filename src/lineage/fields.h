#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/json.h"

namespace fireline::lineage {

// Spark's versions differ in their fields, so one that is absent reads as nothing.

inline std::string TextAt(const Json& object, std::string_view key) {
  return TextIn(object, key).value_or("");
}

inline std::int64_t IntegerAt(const Json& object, std::string_view key,
                              std::int64_t otherwise = 0) {
  const Json& member = MemberOf(object, key);
  return member.is_number_integer() ? member.get<std::int64_t>() : otherwise;
}

/// Null unless the text is JSON, and shallow enough to be copied without exhausting the stack.
inline Json ParsedOrNull(std::string_view text) {
  return CheckJson(text) ? ParseJson(text) : Json();
}

/// On one line, in ASCII, whatever bytes its strings hold.
inline std::string Dumped(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace fireline::lineage
