#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <ostream>
#include <stdexcept>
#include <string>
#include <utility>

#include "fireline/error.h"
#include "fireline/value.h"

namespace fireline {

/// The value of a result that the test expects to succeed.
template <class T>
T Unwrap(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// The message of a result that the test expects to fail.
template <class T>
std::string MessageOf(const Result<T>& result) {
  return result ? "(no error)" : result.error().message;
}

/// The folder of conformance cases and real files, if the environment names one.
inline std::optional<std::filesystem::path> CasesFolder() {
  const char* folder = std::getenv("FIRELINE_CASES");
  if (folder == nullptr) return std::nullopt;
  return folder;
}

inline void PrintTo(const Value& value, std::ostream* out) {
  *out << value.ToString() << " (" << value.type().ToString() << ")";
}

inline void PrintTo(const Type& type, std::ostream* out) { *out << type.ToString(); }

}  // namespace fireline
