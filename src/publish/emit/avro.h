#pragma once

#include <string>

#include "fireline/error.h"
#include "lineage/fields.h"

namespace fireline::publish {

/// A JSON value in Avro's binary form. It writes only what a proposal holds: records, strings,
/// bytes and enums, and nulls for the rest. So it follows a schema as DataHub adds optional fields
/// to it.
Result<std::string> EncodeAvro(const Json& schema, const Json& value);

}  // namespace fireline::publish
