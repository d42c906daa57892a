#pragma once

#include <string>
#include <string_view>

#include "lineage/model.h"

namespace fireline::lineage {

/// A name within a URN, where `,` and brackets are syntax.
std::string UrnPart(std::string_view name);
std::string ColumnUrn(const NamedDataset& dataset, std::string_view column);

std::string Md5Hex(std::string_view text);
/// The same UUID for the same text.
std::string UuidOf(std::string_view text);

}  // namespace fireline::lineage
