#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include <fmt/base.h>

namespace fireline {

/// Each target defines it. It may refuse the input, but must not crash, hang or break a `Require`.
void Fuzz(std::string_view input);

inline void Require(bool holds, std::string_view broken_promise) {
  if (holds) return;
  fmt::println(stderr, "{}", broken_promise);
  std::abort();
}

}  // namespace fireline

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fireline::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
