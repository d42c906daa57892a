#pragma once

#include <string>
#include <vector>

#include "formats/suite_loader.h"

namespace fireline {

struct ConversionRequest {
  std::string path;
  Parameters parameters;  ///< These are filled in, and the others stay parameters.
  ObjectChoice choice;
  std::string way_back;  ///< From the new file's folder to that of `path`; empty if they are one.
};

struct Conversion {
  std::string yaml;
  std::vector<std::string> losses;  ///< What is not carried over, each on one line.
  bool has_relative_paths = false;
};

/// Rewrites a suite of any format in Fireline's own, so that each rule keeps its verdict.
Result<Conversion> ConvertSuite(const ConversionRequest& request, const FileReader& read_file);

}  // namespace fireline
