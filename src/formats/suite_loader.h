#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "expr/parameters.h"
#include "formats/gx/settings.h"
#include "rules/suite.h"

namespace fireline {

inline constexpr std::size_t kMaxSuiteBytes = 16 << 20;

/// Gives a file's bytes, so that the formats do no I/O of their own.
using FileReader = std::function<Result<std::string>(const std::string& path)>;

/// Says which is meant, of the objects that a data contract describes.
struct ObjectChoice {
  std::string name;    ///< Empty to go by the source.
  std::string source;  ///< A path or a table's name; may be empty.
};

/// What the reader of a format is given.
struct SuiteFile {
  const std::string& path;
  std::string_view bytes;  ///< As saved, with any byte order mark.
  const Parameters& parameters;
  const FileReader& read_file;
  ObjectChoice choice;
  ExpectationSettings expectations;
};

/// Reads a suite, in the format that its content shows, and those that it includes. An error gives
/// the file and the place in it.
Result<Suite> LoadSuite(const std::string& path, const Parameters& parameters,
                        const FileReader& read_file, const ObjectChoice& choice = {},
                        const ExpectationSettings& expectations = {});

/// Whether a file is in Fireline's own format.
bool IsOwnSuite(std::string_view bytes);

}  // namespace fireline
