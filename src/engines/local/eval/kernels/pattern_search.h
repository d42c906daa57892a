#pragma once

#include <string_view>

#include "engines/local/eval/kernels/kernel.h"

namespace fireline {

/// `rlike`. A scan for the pattern's literal text rules rows out, an automaton decides most of the
/// rest, and the regular expression engine gets only what is left.
Result<Kernel> SearchKernel(std::string_view pattern);

}  // namespace fireline
