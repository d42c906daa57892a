#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/schema.h"

namespace fireline {

/// The columns of files that differ by added columns, order or widened types, in the order in
/// which they first appear.
class MergedSchema {
 public:
  /// Takes in the next file. Fails if it cannot be one table with the earlier ones.
  Status Add(const std::string& path, std::span<const Field> fields);

  [[nodiscard]] const Schema& schema() const { return schema_; }
  /// Which of a file's fields holds the column, if any does.
  [[nodiscard]] std::optional<std::size_t> FieldOf(std::size_t file, std::size_t column) const;
  /// Sentences on the columns that some files lack or hold in another type.
  [[nodiscard]] std::vector<std::string> Notes() const;

 private:
  struct History {
    std::string typed_by;  ///< The last file that changed the column's type.
    std::size_t files = 0;
    bool types_differ = false;
  };

  /// As in Spark, `ID` in one file is `id` in another.
  const std::string& ColumnNameOf(const Field& field, std::span<const Field> file);

  Schema schema_;
  std::vector<History> histories_;  ///< One for each column.
  std::unordered_map<std::string, std::size_t> column_by_name_;
  std::unordered_map<std::string, std::string> name_by_lower_case_;
  /// For each file, the field of each column that was known by then.
  std::vector<std::vector<std::optional<std::size_t>>> fields_;
};

/// `'a', 'b', 'c' and 12 more`, for a note.
std::string ListColumnNames(std::span<const std::string> names);

}  // namespace fireline
