#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cells/json_schema.h"

namespace fireline {

enum class JsonSchemaDraft { k4, k6, k7, k2019, k2020 };

/// Compiles a subschema. `place` is its JSON Pointer, for messages.
using SubschemaReader =
    std::function<Result<JsonSchemaNode::Node>(const JsonDatum& schema, const std::string& place)>;

/// Checks and reads all of an object's keywords but those of identity and reference. As the
/// standard says, a word that the draft does not know is only a remark.
Status ReadSchemaKeywords(const JsonDatum& schema, JsonSchemaDraft draft, const std::string& place,
                          const SubschemaReader& read_subschema, JsonSchemaNode& node);

std::unexpected<Error> SchemaErrorAt(std::string_view place, std::string_view fault);

}  // namespace fireline
