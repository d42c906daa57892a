#pragma once

#include <functional>
#include <optional>

#include "engines/local/table.h"
#include "metrics/state.h"

namespace fireline {

/// Answers a measure for a chunk from its footer alone, where the footer proves the answer.
class FooterProof {
 public:
  explicit FooterProof(const Measure& measure);

  /// No value if the rows must be read.
  [[nodiscard]] std::optional<GroupedStates> Answer(const Chunk& chunk) const;

  /// The results that a predicate may have on some row of a chunk.
  struct Possible {
    bool truth = true;
    bool falsehood = true;
    bool null = true;
  };
  using Test = std::function<Possible(const Chunk&)>;

 private:
  const Measure* measure_;
  Test filter_;
};

}  // namespace fireline
