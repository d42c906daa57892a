#pragma once

#include <span>

#include "engines/marked_rows.h"
#include "engines/sql/known_keys.h"
#include "engines/sql/relation.h"

namespace fireline {

struct MarkedRelation {
  Relation relation;
  RowOrigin origin;
};

/// The relation with the columns of `MarkedRows`. A mark of keys is a join with the repeated or the
/// known keys, each once, so it cannot multiply rows, and whole rows need no shuffle if those are
/// few.
Result<MarkedRelation> MarkRelation(SqlSession& session, const Relation& relation,
                                    std::span<const Measure> marks, KnownKeys& known_keys);

}  // namespace fireline
