#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/gx/kwargs.h"
#include "metrics/analyzer.h"

namespace fireline::gx {

/// An entry's `row_condition`, in whichever dialect, as Spark SQL.
Result<std::optional<Sql>> ReadRowCondition(Kwargs& kwargs);

/// The text of `DataFrame.query`, with its meaning for missing values.
Result<std::string> PandasQuerySql(std::string_view query);

/// In backticks only if it needs them, since reports show the condition.
std::string SqlName(std::string_view name);

}  // namespace fireline::gx
