#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace fireline {

/// What a run tells the reader of expectations.
struct ExpectationSettings {
  std::optional<std::int64_t> now;  ///< What `now()` is in a parameter; the clock if not set.
  std::string result_format;        ///< A word or a JSON object, for entries that have none.
  bool lists_rows = true;           ///< False if nothing will show the lists of failing rows.
};

}  // namespace fireline
