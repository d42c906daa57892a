#pragma once

#include <string_view>

#include "formats/suite_loader.h"

namespace fireline {

/// Whether the text opens as AWS Glue's Data Quality Definition Language does: `Rules = [`.
bool IsDqdl(std::string_view bytes);

Result<Suite> ReadDqdlSuite(const SuiteFile& file);

}  // namespace fireline
