#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lineage/fields.h"

namespace fireline::publish {

/// A change proposal that replaces one aspect of the entity that the URN names.
Json Upsert(const std::string& urn, std::string_view aspect, const Json& value);
/// One that applies JSON Patch operations to it.
Json Patch(const std::string& urn, std::string_view aspect, const Json& operations);

/// Text as one step of a patch's path.
std::string PathStep(std::string_view text);
/// `time` is in milliseconds.
Json Stamp(std::int64_t time);
std::string PlatformUrn(std::string_view platform);

}  // namespace fireline::publish
