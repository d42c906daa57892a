#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engines/local/text/cells/cell.h"
#include "engines/local/text/cells/cell_rules.h"
#include "engines/local/text/cells/reading.h"
#include "engines/local/text/cells/spelt_time.h"
#include "fireline/value.h"

namespace fireline::text {

/// Tells what any cell of one column could be, and converts it. A cell converts under a reading
/// exactly when `ChooseReading` counted its traits in that reading's favour.
class CellParser {
 public:
  CellParser(const CellRules& rules, std::optional<Type> pinned);

  [[nodiscard]] const CellRules& rules() const { return rules_; }
  [[nodiscard]] bool is_pinned() const { return pinned_.has_value(); }

  /// 0 for a missing cell.
  [[nodiscard]] Traits Classify(const Cell& cell) const;
  /// The value of a cell with these traits, as a `T`, which is the storage of the reading's type.
  template <class T>
  [[nodiscard]] std::optional<T> Convert(const Cell& cell, Traits traits,
                                         const Reading& reading) const;

 private:
  [[nodiscard]] Traits NumberTraits(std::string_view text) const;
  [[nodiscard]] std::optional<SpeltTime> ScanTime(std::string_view text) const;

  const CellRules& rules_;
  std::optional<Type> pinned_;
};

Traits TraitsOf(const SpeltTime& time);

/// The days or microseconds that the reading makes of a time.
std::optional<std::int64_t> ValueOf(const SpeltTime& time, const Reading& reading);

}  // namespace fireline::text
