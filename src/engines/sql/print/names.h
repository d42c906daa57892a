#pragma once

#include <optional>
#include <string_view>

namespace fireline::sql_print {

/// The Trino column with a time zone from which `ColumnSql` made this SQL, if it did.
std::optional<std::string_view> ZonedColumnIn(std::string_view sql);

/// Likewise Spark's `timestamp_ntz` column. Its cast is slow, and changes neither nulls nor order.
std::optional<std::string_view> ZonelessColumnIn(std::string_view sql);

}  // namespace fireline::sql_print
