#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// Work on many texts at once. Those of a page or an Arrow array lie side by side, so the bytes of
// them all are tested in one pass, with the widest vectors that the processor has.

namespace fireline {

/// The length of each text in characters.
void CountCharacters(std::span<const std::string_view> texts, std::span<std::int64_t> counts);

/// Sets each count to 0 if the text cannot hold `part`, which is not empty, and else to more.
void CountCandidates(std::span<const std::string_view> texts, std::string_view part,
                     std::span<std::int64_t> counts);

}  // namespace fireline
