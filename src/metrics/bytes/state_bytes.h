#pragma once

#include <string>
#include <string_view>

#include "metrics/bytes/bytes.h"
#include "metrics/state.h"

namespace fireline {

/// Raise it when `KeysOf` or `SparkHashes` gives other bits for some value.
inline constexpr std::uint16_t kKeyHashVersion = 2;

/// Versioned and checksummed. The states that come back merge and answer as the originals do.
std::string SealStates(const GroupedStates& states);
Result<GroupedStates> UnsealStates(std::string_view sealed);

/// Makes the cells of samples null. Where the first one is, which a message may tell, is kept.
void BlankExamples(GroupedStates& states);

/// Stands for what a measure asks of the rows and for the hash of its keys, across runs. Columns
/// count by name and type, wherever they are in the schema. It leaves out what is only read from
/// the state, and the number of examples.
Digest IdentityOf(const Measure& measure);

/// The measure's arguments, groups and filter, and what it shows.
std::vector<ExprPtr> ExpressionsIn(const Measure& measure);

}  // namespace fireline
