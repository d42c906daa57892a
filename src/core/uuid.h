#pragma once

#include <random>
#include <string>

#include <fmt/format.h>

namespace fireline {

/// A random UUID, of version 4.
inline std::string NewUuid() {
  std::random_device random;
  const auto bits = [&] { return random() & 0xFFFFU; };
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), bits(), bits() >> 4,
                     0x8000U | (bits() >> 2), bits(), random());
}

}  // namespace fireline
