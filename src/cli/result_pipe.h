#pragma once

#include <cstddef>
#include <stop_token>
#include <string_view>

#include "fireline/error.h"

namespace fireline::cli {

/// Standard output, for a long result. A reader that leaves, as `head` does, makes a write fail
/// rather than kill the process, so the query can be cancelled. One that stalls cannot hold up a
/// request to stop.
class ResultPipe {
 public:
  explicit ResultPipe(std::stop_token stop);

  Status Write(std::string_view text);
  [[nodiscard]] bool reader_left() const { return reader_left_; }

 private:
  std::stop_token stop_;
  std::size_t most_per_write_;
  bool reader_left_ = false;
};

}  // namespace fireline::cli
