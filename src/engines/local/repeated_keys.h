#pragma once

#include <map>
#include <memory>
#include <span>

#include "engines/local/local_source.h"
#include "metrics/bytes/state_bytes.h"

namespace fireline {

/// For measures of key counts without groups, the keys that occur more than once.
using RepeatedKeys = std::map<Digest, std::shared_ptr<const KeyIndex>>;

/// Gives examples to the settled key counts that want them and have a repeated key.
///
/// Key counts hold no values, so this reads the key columns again, up to the last example. The keys
/// that it looked for are added to `found`, unless that is null.
Status FindRepeatedKeys(LocalSource& source, std::span<const ScanTask> tasks, Answers& answers,
                        RepeatedKeys* found);

}  // namespace fireline
