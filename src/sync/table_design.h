#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"

namespace fireline::sync {

struct TargetColumn {
  std::string name;
  std::string type;  ///< ClickHouse's, without `Nullable` and `LowCardinality`.
  bool nullable = false;

  /// The type without its arguments.
  [[nodiscard]] std::string_view Family() const {
    return std::string_view(type).substr(0, type.find('('));
  }
};

/// A ClickHouse string, or with a backtick as the quote, a name.
std::string ClickHouseQuoted(std::string_view text, char quote = '\'');

/// The engine and the sorting key of a table that is to be made, in ClickHouse's SQL.
class TableDesign {
 public:
  /// Refuses text that would reach outside its clause.
  static Result<TableDesign> Parse(const std::string& engine, const std::string& order_by);

  /// Whether the engine takes this column as an argument, which must then not be nullable.
  [[nodiscard]] bool IsEngineArgument(std::string_view column) const;

  /// Fails if the engine would merge all rows into one, for want of a key.
  [[nodiscard]] Status RequireKeyIfMerging() const;

  /// `table` is SQL. An old server has no setting that allows nulls in a key.
  [[nodiscard]] std::string CreateTable(std::string_view table,
                                        std::span<const TargetColumn> columns,
                                        bool is_old_server) const;

 private:
  struct Key {
    std::string sql;
    std::vector<std::string> names;
  };

  std::string engine_;
  std::vector<std::string> engine_names_;
  std::vector<Key> keys_;
};

}  // namespace fireline::sync
