#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"

namespace arrow::io {
class RandomAccessFile;
}  // namespace arrow::io

namespace fireline {

/// A request costs as long as megabytes do, so a reader that goes on asks for this much.
inline constexpr std::int64_t kObjectReadBytes = 4 << 20;

/// Whether it is an `s3://` or `s3a://` URL.
bool IsObjectUrl(std::string_view path);

/// A local file or an object, of which only what is read is fetched. An error gives only the cause.
Result<std::shared_ptr<arrow::io::RandomAccessFile>> OpenInput(const std::string& path);

struct StoredObject {
  std::string url;
  std::int64_t bytes = 0;
  std::int64_t modified = 0;  ///< Nanoseconds since 1970.
};

/// The object of that URL, or else all below it, in order. An error gives only the cause.
Result<std::vector<StoredObject>> ListObjects(const std::string& url);

}  // namespace fireline
