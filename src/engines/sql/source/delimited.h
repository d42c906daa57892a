#pragma once

#include "engines/sql/relation.h"
#include "fireline/read_options.h"

namespace fireline {

/// CSV or TSV files, whose cells Spark reads as text and converts as the local engine would.
/// `lines` is the files as a relation of Spark's `text` format.
Result<Relation> DescribeDelimited(SqlSession& session, const Relation& lines, ReadOptions read);

}  // namespace fireline
