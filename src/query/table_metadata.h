#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engines/sql/session.h"

namespace fireline {

/// What a server knows about a table. What it cannot tell is left out.
struct TableMetadata {
  struct Column {
    std::string name;
    std::string type;  ///< As the server spells it.
    Value comment;
  };
  struct Partitions {
    static constexpr std::size_t kMostNames = 200;
    std::int64_t count = 0;
    std::vector<std::string> first_names;  ///< Such as `day=2031-06-10/shop=7`.
  };
  /// Of the files that hold rows. With no such file, all but the count are null.
  struct Files {
    Value count;
    Value bytes;
    Value first_modified;
    Value last_modified;
  };

  std::string table;
  /// By the labels of Spark's DESCRIBE EXTENDED: `Owner`, `Provider`, `Location`.
  std::map<std::string, std::string, std::less<>> details;
  std::vector<Column> columns;
  std::vector<std::string> partition_columns;
  std::optional<Partitions> partitions;
  std::optional<Files> files;
  std::optional<Value> rows;
};

Result<TableMetadata> ReadTableMetadata(SqlSession& session, std::string_view table,
                                        bool count_rows);

/// The ClickHouse type that suits a type as Spark or Trino spells it.
std::string ClickHouseType(std::string_view type);

}  // namespace fireline
