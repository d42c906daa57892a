#pragma once

#include <string>

#include "engines/sql/relation.h"
#include "fireline/read_options.h"

namespace fireline {

/// A table by its name or, on Spark, files by their path: whatever has a slash or a data file's
/// ending. One that the server cannot read is `kSource`.
Result<Relation> DescribeSource(SqlSession& session, const std::string& source,
                                const ReadOptions& read);

/// Files that Spark reads.
Result<Relation> DescribePath(SqlSession& session, const std::string& path,
                              const ReadOptions& read);

/// Whether a server's SOURCE names files, and not a table.
bool IsPath(const std::string& source);

/// What follows `FROM` to read files on Spark.
std::string FilesSql(std::string_view format, const std::string& path);

/// Whether a glob finds any file or folder on Spark. Nothing is read.
Result<bool> AnyFileMatches(SqlSession& session, const std::string& glob);

}  // namespace fireline
