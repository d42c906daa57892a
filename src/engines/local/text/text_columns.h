#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/schema.h"
#include "engines/local/text/cells/cell_rules.h"
#include "engines/local/text/cells/reading.h"
#include "engines/local/text/cells/survey.h"

namespace fireline::text {

/// A text table's schema, and the reading behind each of its columns.
struct TextColumns {
  Schema schema;
  std::vector<Reading> readings;
  std::unordered_map<std::string, std::size_t> indices;

  static TextColumns Choose(const NamedSurveys& surveys, const CellRules& rules);
};

/// Words what the user should know about how a column was read.
struct ColumnRemarks {
  const std::string& name;
  const Survey& survey;
  const Reading& reading;
  const CellRules& rules;
  std::span<const std::string> paths;
  bool show_cells = true;

  /// For a reading with a doubt: the cell, its line, and the option that settles it.
  [[nodiscard]] std::string Doubt() const;
  [[nodiscard]] std::vector<std::string> Notes() const;
  /// Adds the spelling that was found for this column to the options in use.
  void AddSpellingTo(ReadOptions& read) const;

 private:
  /// `'NA' on line 7`
  [[nodiscard]] std::string Example(const Survey::Tally& tally) const;
};

}  // namespace fireline::text
