#pragma once

#include <optional>
#include <string>

#include "core/schema.h"
#include "engines/local/text/cells/cell_rules.h"
#include "engines/local/text/cells/survey.h"

namespace fireline::text {

/// How the cells of one column are to be read.
struct Reading {
  Type type;             ///< What cells are converted to; a string if they are not.
  bool is_text = false;  ///< Whether the column is declared a string all the same.
  bool has_misfits = false;
  bool decimal_comma = false;
  bool day_first = false;
  bool keeps_quoted_nulls = false;  ///< Whether `""` and `"NA"` are values.
  /// The first cell whose meaning the file leaves open. Converted values are then not to be used.
  std::optional<Survey::Tally> doubt;

  [[nodiscard]] SchemaColumn ToColumn(std::string name) const;
};

/// Chooses the reading that a column's cells call for. `elsewhere` is what the table's other
/// columns show, and decides only what the column's own cells leave open.
Reading ChooseReading(const Survey& survey, const CellRules& rules,
                      const std::optional<Type>& pinned, const Spelling& elsewhere);

/// The spelling on which all the columns that show one agree.
Spelling SpellingShownBy(const NamedSurveys& columns);

}  // namespace fireline::text
