#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engines/sql/relation.h"

namespace fireline {

/// The SQL of the columns that `key=value` folders add to a relation of Spark's `text` format.
std::span<const std::string> FolderColumns(const Relation& lines);

/// Such a column hides one of the same name in the files.
bool IsFolderColumn(const Relation& lines, std::string_view name);

/// How Spark makes rows of the lines of text files, each of which it calls `value`.
struct LineParsing {
  std::string keeps;                 ///< True for the lines that are rows.
  std::string parsed;                ///< What is computed from each of those, with its `AS` name.
  std::vector<std::string> columns;  ///< From that, each with its `AS` name.
  std::string is_malformed;
  std::string fault;  ///< In words: `is not one JSON object`.

  /// The rows, in brackets, with the columns of `key=value` folders too.
  [[nodiscard]] std::string Rows(const Relation& lines) const;
  [[nodiscard]] Relation::Origin Origin(const Relation& lines) const;
};

}  // namespace fireline
