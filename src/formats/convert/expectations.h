#pragma once

#include <string>
#include <vector>

#include "formats/convert/spelling.h"
#include "rules/expectation.h"

namespace fireline::convert {

/// Whether a `$PARAMETER` is left for each run to work out.
bool AwaitsParameter(const Expectation& expectation);
/// Such an expectation stands under `table`, even if it lists one column.
bool ListsColumns(const Expectation& expectation);

/// The rule's expectation as `expect_xyz: {kwargs}`, with the options of its body and its `where`.
WrittenRule SpellExpectation(const Rule& rule, bool on_column, const Rewording& rewording);

/// Those of `meta`, `notes` and `result_format` that it has. No verdict hangs on them.
std::vector<std::string> Annotations(const Expectation& expectation);
/// The names of the parameters that had a value when it was read.
std::vector<std::string> KnownParameters(const Expectation& expectation);

}  // namespace fireline::convert
