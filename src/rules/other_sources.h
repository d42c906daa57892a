#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/schema.h"
#include "rules/suite.h"

namespace fireline {

struct OtherMeasurement {
  std::int64_t rows = 0;
  std::optional<Value> value;
};

/// The sources that rules compare with. They are read whole, as a rule is planned. Any fault of one
/// is an evaluation error that names it.
class OtherSources {
 public:
  virtual ~OtherSources() = default;

  /// With the types that all of a text file's cells bear out.
  [[nodiscard]] virtual Result<Schema> SchemaOf(const Reference& other) const = 0;
  /// For an analyzer that takes no parameters.
  [[nodiscard]] virtual Result<OtherMeasurement> MetricOf(
      const Reference& other, const Analyzer& analyzer,
      const std::vector<std::string>& columns) const = 0;
};

/// A table's name, or the last part of a path.
inline std::string ShortNameOf(const Reference& other) {
  if (other.source.empty()) return other.table;
  return other.source.substr(other.source.find_last_of('/', other.source.size() - 2) + 1);
}

}  // namespace fireline
