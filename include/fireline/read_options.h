#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fireline/type.h"

namespace fireline {

/// How to read a source's files. What is not set is found from the files themselves.
struct ReadOptions {
  std::optional<std::string> format;  ///< `parquet`, `csv`, `tsv`, `jsonl` or `arrow`.
  std::optional<char> delimiter;
  std::optional<char> quote;  ///< '\0' when cells are never quoted.
  std::optional<bool> header;
  std::optional<int> skip;              ///< Lines above the header.
  std::optional<std::string> encoding;  ///< An iconv name; UTF-8 when not set.
  std::optional<char> decimal;
  std::optional<char> thousands;
  std::optional<std::string> date_format;         ///< A Spark pattern, such as `dd.MM.yyyy`.
  std::optional<std::vector<std::string>> nulls;  ///< The words for null, besides an empty cell.
  std::vector<Field> types;                       ///< Columns whose type is not to be inferred.
  /// Columns that a CSV or TSV file holds as strings, if it has them and `types` does not say.
  std::vector<std::string> text;
};

}  // namespace fireline
