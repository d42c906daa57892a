#pragma once

#include <cstddef>
#include <cstring>
#include <memory_resource>
#include <span>
#include <string_view>

namespace fireline {

/// Holds text at stable addresses until it is destroyed: a column's `text_owner`.
class TextArena {
 public:
  std::span<char> Allocate(std::size_t size) {
    return {static_cast<char*>(memory_.allocate(size, 1)), size};
  }

  std::string_view Copy(std::string_view text) {
    if (text.empty()) return {};
    const std::span<char> copy = Allocate(text.size());
    std::memcpy(copy.data(), text.data(), text.size());
    return {copy.data(), copy.size()};
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace fireline
