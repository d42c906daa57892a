#pragma once

#include <string>

#include "query/table_metadata.h"

namespace fireline {

/// The document that `meta` prints, with scq's keys in scq's order.
std::string RenderMetadata(const TableMetadata& table);

}  // namespace fireline
