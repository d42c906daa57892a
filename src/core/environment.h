#pragma once

#include <cstdlib>
#include <string>

namespace fireline {

/// An environment variable; empty if it is not set.
inline std::string FromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace fireline
