#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/schema.h"
#include "engines/local/column/column.h"
#include "engines/local/text/cells/cell_parser.h"
#include "engines/local/text/cells/reading.h"
#include "engines/local/text/cells/survey.h"

namespace fireline::text {

/// One batch of one column, in both views. Its text lasts as long as the cells' does.
class ColumnBatch {
 public:
  /// Converts the cells as `reading` says and adds them to `survey`, along with all that objects
  /// and arrays among them hold. `lines` is empty for the insides of a column.
  ColumnBatch(std::span<const Cell> cells, const CellParser& parser, const Reading& reading,
              Survey& survey, std::size_t file, std::span<const std::int64_t> lines);

  [[nodiscard]] Column View(CellView view) const;

 private:
  void ReadObjects(const CellRules& rules, Survey& survey);
  void ReadArrays(const CellRules& rules, Survey& survey);

  std::span<const Cell> cells_;
  const Reading& reading_;
  std::vector<Traits> traits_;
  std::optional<Column> converted_;
};

}  // namespace fireline::text
