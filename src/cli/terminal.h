#pragma once

#include <cstdio>
#include <memory>
#include <string_view>

namespace fireline::cli {

/// Whether the stream is a terminal whose user has not turned colour off.
bool WantsColour(std::FILE* stream);

/// A bar on standard error, if that is a terminal. It appears only once a run has proved long,
/// and leaves no trace.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();

  void Update(double share);

 private:
  struct Display;
  std::unique_ptr<Display> display_;
};

}  // namespace fireline::cli
