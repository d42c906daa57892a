#pragma once

#include <string_view>

#include "formats/suite_loader.h"

namespace fireline {

// tsumugi's VerificationSuite, which is a Deequ suite as protobuf.

bool IsBinaryVerificationSuite(std::string_view bytes);
bool IsJsonVerificationSuite(std::string_view bytes);

Result<Suite> ReadBinaryVerificationSuite(const SuiteFile& file);
Result<Suite> ReadJsonVerificationSuite(const SuiteFile& file);

}  // namespace fireline
