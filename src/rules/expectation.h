#pragma once

#include <string>

namespace fireline {

/// The entry of a Great Expectations suite that a rule stands for.
struct Expectation {
  std::string type;    ///< As written: `expect_column_values_to_be_unique`.
  std::string kwargs;  ///< A JSON object on one line, with its parameters filled in.
};

}  // namespace fireline
