#pragma once

#include <map>
#include <string>
#include <vector>

#include "fireline/error.h"

namespace fireline {

/// Where one dataset's states are kept between runs: small records by name, and the large
/// attachments that they refer to. It does not look inside either.
class StateShelf {
 public:
  struct Record {
    std::string name;
    std::string content;
    std::vector<std::string> attachments;  ///< Each lasts as long as some record lists it.
  };

  struct Changes {
    std::vector<Record> records;                     ///< Each replaces any of its name.
    std::map<std::string, std::string> attachments;  ///< The new ones, by name.
    std::vector<std::string> forgotten;              ///< The names of records.
  };

  virtual ~StateShelf() = default;

  /// Every record's content, by name.
  virtual Result<std::map<std::string, std::string>> Records() = 0;
  /// Thread-safe.
  [[nodiscard]] virtual Result<std::string> Attachment(const std::string& name) const = 0;
  /// Makes all of the changes or none.
  virtual Status Apply(const Changes& changes) = 0;
};

}  // namespace fireline
