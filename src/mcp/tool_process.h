#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "mcp/tools.h"

namespace fireline::mcp {

/// Runs a command of the program in this process, and gives its exit code.
using Program = std::function<int(const std::vector<std::string>& args)>;

/// A copy of this process that runs one command. So a tool is its command exactly, can be cancelled
/// by a signal, and cannot take the server down; and no secret is on a command line.
class ToolProcess {
 public:
  /// This process must have only one thread.
  static Result<std::unique_ptr<ToolProcess>> Start(const Program& program,
                                                    const ToolCommand& command);
  ToolProcess() = default;
  ToolProcess(const ToolProcess&) = delete;
  ToolProcess& operator=(const ToolProcess&) = delete;
  ~ToolProcess();

  /// Ready to read when `Read` will not block.
  [[nodiscard]] int descriptor() const { return output_; }
  /// Takes some of its output. False once it has no more.
  bool Read();
  /// Has it interrupt its work on the server, and end.
  void Cancel() const;
  /// The result of `tools/call`. Call it once, after the last `Read`.
  Json Finish();

 private:
  pid_t pid_ = -1;
  int output_ = -1;
  int errors_ = -1;
  std::string text_;
};

/// A result of `tools/call` that tells the model what went wrong.
Json FailedCall(const std::string& reason);

}  // namespace fireline::mcp
