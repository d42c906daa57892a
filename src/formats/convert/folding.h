#pragma once

#include "formats/yaml/writer.h"

namespace fireline::convert {

/// Moves each rule that several columns have alike into a block of `each`, one for each set of
/// columns, where that cannot change a verdict or a name.
void FoldIntoEach(WrittenSuite& suite);

}  // namespace fireline::convert
