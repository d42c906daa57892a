#pragma once

#include <span>
#include <string>

#include "cli/exit.h"
#include "core/json.h"
#include "report/rows/row_writer.h"

namespace fireline::cli {

/// On one line, unless it is to be indented.
Result<ExitCode> PrintDocument(const Json& document, bool indented = false);

/// Whether the format is a table of text, rather than JSON.
bool IsTabular(RowFormat format);
/// A row for each object, with these of its fields.
Result<ExitCode> PrintObjects(std::span<const Json> objects, std::span<const std::string> fields,
                              RowFormat format);

}  // namespace fireline::cli
