#pragma once

#include <ranges>
#include <set>
#include <span>
#include <string>

#include "core/text.h"
#include "fireline/read_options.h"

namespace fireline {

/// Once a delimited file's columns are known, adds to `read.types` those that `read.text` names.
inline void PinTextColumns(ReadOptions& read, std::span<const std::string> columns) {
  std::set<std::string> wanted(std::from_range, std::views::transform(read.text, AsciiLower));
  for (const Field& pinned : read.types) wanted.erase(AsciiLower(pinned.name));
  for (const std::string& column : columns) {
    if (wanted.contains(AsciiLower(column))) read.types.push_back({column, TypeId::kString});
  }
}

}  // namespace fireline
