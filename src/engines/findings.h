#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fireline/read_options.h"

namespace fireline {

/// Faults in the form of a text source, such as ragged rows, which no rule of a suite asks about.
struct Malformation {
  std::int64_t rows = 0;  ///< How many rows are at fault.
  std::string message;    ///< A sentence with the counts and the first line numbers.
};

/// What an engine learnt about a source beside the measures.
struct SourceFindings {
  std::optional<ReadOptions> read;  ///< For a text source: the options that were used.
  std::optional<Malformation> malformation;
  std::vector<std::string> notes;
  /// Text columns whose dates or numbers could be read in two ways.
  std::vector<std::string> columns_in_doubt;
};

}  // namespace fireline
