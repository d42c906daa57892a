#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"
#include "fireline/report.h"

namespace fireline {

// The JSON in the store's cells. Unlike a report's, it reads back as exactly what was written.

/// `{"type": "decimal(10,2)", "value": "0.60"}`
std::string EncodeStoredValue(const Value& value);
Result<Value> DecodeStoredValue(std::string_view json);

/// All of a result but its id, name, severity and status, which have columns of their own.
std::string EncodeResultDetails(const RuleResult& result);
Result<RuleResult> DecodeResultDetails(std::string_view json);

/// Equal tags give equal text.
std::string EncodeTags(const std::map<std::string, std::string, std::less<>>& tags);
Result<std::map<std::string, std::string, std::less<>>> DecodeTags(std::string_view json);

std::string EncodeNotes(const std::vector<std::string>& notes);
Result<std::vector<std::string>> DecodeNotes(std::string_view json);

/// The enumerator, up to `last`, that `ToString` gives this name.
template <class Enum>
Result<Enum> DecodeName(std::string_view name, Enum last) {
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (ToString(static_cast<Enum>(i)) == name) return static_cast<Enum>(i);
  }
  return std::unexpected(Error{ErrorKind::kSource, "the store is damaged: an unknown status"});
}

}  // namespace fireline
