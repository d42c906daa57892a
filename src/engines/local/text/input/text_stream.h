#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fireline/error.h"

namespace fireline::text {

/// A file's bytes, decompressed if it is gzip or zstd, and turned into UTF-8 if an encoding is
/// named.
class TextStream {
 public:
  static Result<std::unique_ptr<TextStream>> Open(const std::string& path,
                                                  const std::optional<std::string>& encoding);

  virtual ~TextStream() = default;

  /// Reads at least one byte into `buffer`, which is not empty, or none at the end of the file.
  /// An error gives the cause alone, for the caller to add the place.
  virtual Result<std::size_t> Read(std::span<char> buffer) = 0;
  /// How many bytes of the file on disk have been used.
  [[nodiscard]] virtual std::int64_t position() const = 0;
};

bool IsUtf8(std::string_view text);

}  // namespace fireline::text
