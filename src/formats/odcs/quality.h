#pragma once

#include <vector>

#include "formats/odcs/element.h"

namespace fireline::odcs {

/// An entry of `quality`. What cannot run is an evaluation error.
struct QualityEntry {
  const Element& element;
  const YamlNode& node;
  /// Sets of conditions, of which one must hold in full. With no operator there is one, empty.
  std::vector<std::vector<Condition>> alternatives;

  /// A metric rule that is held against the operators.
  [[nodiscard]] Rule Bounded(const Rule& metric) const;
};

Result<Rule> LibraryRule(const QualityEntry& entry);
Result<Rule> CustomRule(const QualityEntry& entry);

}  // namespace fireline::odcs
