#pragma once

#include <string>

#include "engines/sql/relation.h"

namespace fireline {

/// `path` is one that Spark can read.
Result<Relation> DescribeJsonLines(SqlSession& session, const std::string& path,
                                   const ReadOptions& read);

}  // namespace fireline
