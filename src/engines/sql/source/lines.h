#pragma once

#include <string>
#include <vector>

#include "engines/sql/relation.h"

namespace fireline {

/// How Spark makes rows of the lines of text files, each of which it calls `value`.
struct LineParsing {
  std::string keeps;                 ///< True for the lines that are rows.
  std::string parsed;                ///< What is computed from each of those, with its `AS` name.
  std::vector<std::string> columns;  ///< From that, each with its `AS` name.
  std::string is_malformed;
  std::string fault;  ///< In words: `is not a JSON object`.

  /// The rows, in brackets, with the columns of `key=value` folders too.
  [[nodiscard]] std::string Rows(const Relation& lines) const;
  [[nodiscard]] Relation::Origin Origin(const Relation& lines) const;
};

/// `path` is one that Spark can read.
Result<Relation> DescribeJsonLines(SqlSession& session, const std::string& path);

}  // namespace fireline
