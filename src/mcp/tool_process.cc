#include "mcp/tool_process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "core/error.h"
#include "jobs/worker.h"

namespace fireline::mcp {
namespace {

constexpr std::size_t kLongestResult = 8 << 20;
constexpr int kExitOfFailedData = 5;

Json TextContent(std::string_view text) { return {{"type", "text"}, {"text", text}}; }

[[noreturn]] void RunTool(const Program& program, const ToolCommand& command, int output,
                          int errors) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  jobs::CloseAllBut({});
  if (const std::optional<std::string>& suite = command.suite) {
    // The lowest free descriptor.
    if (memfd_create("suite", 0) != kSuiteDescriptor ||
        write(kSuiteDescriptor, suite->data(), suite->size()) != std::ssize(*suite))
      std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(program(command.args));
}

}  // namespace

Json FailedCall(const std::string& reason) {
  return {{"content", Json::array({TextContent(reason)})}, {"isError", true}};
}

Result<std::unique_ptr<ToolProcess>> ToolProcess::Start(const Program& program,
                                                        const ToolCommand& command) {
  auto process = std::make_unique<ToolProcess>();
  process->errors_ = memfd_create("errors", 0);
  std::array ends = {-1, -1};
  if (process->errors_ >= 0 && pipe(ends.data()) == 0) process->pid_ = fork();
  if (process->pid_ == 0) RunTool(program, command, ends[1], process->errors_);
  const int cause = errno;
  process->output_ = ends[0];
  close(ends[1]);
  if (process->pid_ < 0) return EvaluationError("cannot start the tool: {}", std::strerror(cause));
  return process;
}

ToolProcess::~ToolProcess() {
  close(output_);
  close(errors_);
}

bool ToolProcess::Read() {
  std::array<char, 1 << 16> block{};
  const ssize_t size = read(output_, block.data(), block.size());
  if (size <= 0) return false;
  if (text_.size() <= kLongestResult) {
    text_.append(block.data(), size);
    if (text_.size() > kLongestResult) Cancel();
  }
  return true;
}

void ToolProcess::Cancel() const { kill(pid_, SIGTERM); }

Json ToolProcess::Finish() {
  int status = 0;
  waitpid(pid_, &status, 0);
  if (text_.size() > kLongestResult)
    return FailedCall(fmt::format("the result is over {} MiB; ask for less", kLongestResult >> 20));
  if (!WIFEXITED(status))
    return FailedCall(fmt::format("the tool was ended by signal {}", WTERMSIG(status)));
  std::array<char, 1 << 14> errors{};
  const ssize_t size = pread(errors_, errors.data(), errors.size(), 0);
  Json content = Json::array();
  if (!text_.empty() || size <= 0) content.push_back(TextContent(text_));
  if (size > 0) content.push_back(TextContent(std::string_view(errors.data(), size)));
  // Data that fails a rule is the answer, not a fault of the tool.
  const int code = WEXITSTATUS(status);
  return {{"content", content}, {"isError", code != 0 && code != kExitOfFailedData}};
}

}  // namespace fireline::mcp
