#pragma once

#include <memory>

#include "engines/sql/rows/marked_relation.h"
#include "engines/sql/sql_dataset.h"

namespace fireline {

/// The session must outlive the result.
std::unique_ptr<MarkedRows> MakeSqlRows(SqlSession& session, MarkedRelation marked,
                                        SqlOptions options);

}  // namespace fireline
