#pragma once

#include "formats/gx/kwargs.h"
#include "rules/expectation.h"
#include "rules/suite.h"

namespace fireline::gx {

/// From a word such as `SUMMARY`, or an object. Null gives the default of the suite's version.
Result<ResultFormat> ReadResultFormat(const Json& given, bool is_legacy);

/// The rows that a result of that format lists.
Listing ListingFor(const ResultFormat& format, bool is_legacy);

}  // namespace fireline::gx
