#pragma once

#include <string>

#include "formats/odcs/element.h"

namespace fireline::odcs {

/// What a property's `logicalType` and `physicalType` say.
struct DeclaredType {
  std::string logical;  ///< If none is given, the one that the physical type implies; may be empty.
  std::string stored;   ///< The logical type that the physical one implies, `opaque`, or empty.
  std::string longest;  ///< The 18 of `varchar(18)`.
  std::string pattern;  ///< How a date or a time is written; empty for ISO 8601.

  [[nodiscard]] bool IsTime() const {
    return logical == "date" || logical == "timestamp" || logical == "time";
  }
  /// Whether it is a number, a time or a boolean that may be kept as text.
  [[nodiscard]] bool IsSpeltOut() const;
};

Result<DeclaredType> TypeOf(const Element& property);

}  // namespace fireline::odcs
