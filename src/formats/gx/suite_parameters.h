#pragma once

#include <cstdint>

#include "formats/gx/kwargs.h"

namespace fireline::gx {

struct Evaluated {
  Json value;  ///< A time is ISO text.
  bool reads_clock = false;
};

/// What `{"$PARAMETER": expression}` stands for: a member of `parameters`, or arithmetic on them
/// and on times.
Result<Evaluated> EvaluateParameter(const std::string& expression, const Json& parameters,
                                    std::int64_t now);

}  // namespace fireline::gx
