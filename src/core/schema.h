#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"
#include "fireline/type.h"

namespace fireline {

/// The two ways to read a column of a text file. Other columns have only `kTyped`.
enum class CellView {
  kTyped,  ///< As `SchemaColumn::TypedView()`; a cell that does not parse is null.
  kText,   ///< The cell as written, without its quotes.
};

/// What a reader knows about a column whose cells are text that it converts.
struct ParsedCells {
  Type type;  ///< What the cells are converted to; never a string.
  /// Whether some cells do not parse: their text is present and their typed view is null.
  bool has_misfits = false;
  /// Tells apart ways to convert the same cells to the same type, such as day or month first, so
  /// that a reader that changes its mind changes the schema. 0 for the standard spellings.
  int variant = 0;
  static constexpr int kDecimalComma = 1;  ///< A bit of `variant`.

  bool operator==(const ParsedCells&) const = default;
};

/// In a text file, a column of numbers is `{bigint, parsed: {bigint}}`. If it also holds `abc`
/// it is `{string, parsed: {bigint, has_misfits}}`: text for the rules that can take text, and
/// numbers for the others, which then fail on that cell. Codes such as `00123` are
/// `{string, parsed: {bigint}}`. A column with no such cells at all is a plain string.
struct SchemaColumn {
  std::string name;
  Type type;
  std::optional<ParsedCells> parsed;

  [[nodiscard]] const Type& TypedView() const { return parsed ? parsed->type : type; }

  bool operator==(const SchemaColumn&) const = default;
};

struct Schema {
  std::vector<SchemaColumn> columns;

  /// The column of exactly this name, or else the only one that differs in case alone.
  [[nodiscard]] std::optional<std::size_t> Find(std::string_view name) const;
  /// As `Find`, with an error that suggests the nearest name.
  [[nodiscard]] Result<std::size_t> Require(std::string_view name) const;

  bool operator==(const Schema&) const = default;
};

}  // namespace fireline
