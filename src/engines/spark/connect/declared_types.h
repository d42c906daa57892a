#pragma once

#include <vector>

#include "engines/sql/session.h"
#include "spark_connect.pb.h"

namespace fireline::spark {

/// The columns of a schema as Spark declares it, which says more than its Arrow form does.
std::vector<ResultColumn> DeclaredColumns(const wire::DataType& schema);

}  // namespace fireline::spark
