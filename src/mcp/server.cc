#include "mcp/server.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <list>

#include "core/error.h"
#include "core/text.h"

namespace fireline::mcp {
namespace {

/// Newest first. They agree on all that a server of tools needs.
constexpr auto kProtocolVersions =
    std::to_array<std::string_view>({"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"});
constexpr const char* kInstructions =
    "Fireline tells whether a table is fit to use. Find names with databases, tables and describe "
    "before you query. Then profile, suggest a suite, and check with it. Detach what may take "
    "long, and poll job_status. No tool can change a table.";
constexpr std::size_t kLongestRequest = 16 << 20;
constexpr std::size_t kMostRunningCalls = 8;

enum RpcCode {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kUnknownMethod = -32601,
  kInvalidParams = -32602,
};

void Send(const Json& id, const char* key, const Json& value) {
  const Json message = {{"jsonrpc", "2.0"}, {"id", id}, {key, value}};
  std::puts(message.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
  std::fflush(stdout);
}

void SendError(const Json& id, RpcCode code, const std::string& message) {
  Send(id, "error", {{"code", code}, {"message", message}});
}

class Conversation {
 public:
  Conversation(const Settings& settings, const Program& program, std::string_view version)
      : settings_(settings), program_(program), version_(version) {}

  Status Run() {
    for (bool listening = true; listening || !calls_.empty(); StartWaitingCalls()) {
      std::vector<pollfd> watched = {{listening ? STDIN_FILENO : -1, POLLIN}};
      for (const Call& call : calls_) {
        if (call.process) watched.push_back({call.process->descriptor(), POLLIN});
      }
      if (poll(watched.data(), watched.size(), -1) < 0 && errno != EINTR)
        return EvaluationError("cannot wait for a request: {}", std::strerror(errno));
      // The calls that run are the first ones.
      auto call = calls_.begin();
      for (const pollfd& output : std::span(watched).subspan(1))
        call = output.revents != 0 && !call->process->Read() ? Answer(call) : std::next(call);
      if (watched.front().revents != 0) listening = Listen();
    }
    return {};
  }

 private:
  struct Call {
    Json id;
    ToolCommand command;
    std::unique_ptr<ToolProcess> process;  ///< None while it waits its turn.
    bool cancelled = false;
  };
  using Calls = std::list<Call>;

  /// False at the end of the input.
  bool Listen() {
    std::array<char, 1 << 16> block{};
    const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
    for (const char c : size > 0 ? std::string_view(block.data(), size) : "\n") {
      if (c == '\n') {
        HandleLine(std::exchange(line_, {}));
      } else if (line_.size() <= kLongestRequest) {
        line_ += c;
      }
    }
    return size > 0;
  }

  void HandleLine(const std::string& line) {
    if (TrimBlanks(line).empty()) return;
    if (line.size() > kLongestRequest) {
      SendError(nullptr, kInvalidRequest, fmt::format("over {} MiB", kLongestRequest >> 20));
    } else if (const Status checked = CheckJson(line); !checked) {
      SendError(nullptr, kParseError, checked.error().message);
    } else {
      Handle(ParseJson(line));
    }
  }

  void Handle(const Json& message) {
    const std::optional<std::string> method = TextIn(message, "method");
    const Json& id = MemberOf(message, "id");
    const Json& params = MemberOf(message, "params");
    if (!method) {
      SendError(id, kInvalidRequest, "a request is an object with a method");
    } else if (id.is_null()) {
      if (method == "notifications/cancelled") CancelCall(MemberOf(params, "requestId"));
    } else if (method == "initialize") {
      Send(id, "result", Greeting(TextIn(params, "protocolVersion").value_or("")));
    } else if (method == "ping") {
      Send(id, "result", Json::object());
    } else if (method == "tools/list") {
      Send(id, "result", DescribeTools());
    } else if (method == "tools/call") {
      QueueCall(id, TextIn(params, "name").value_or(""), MemberOf(params, "arguments"));
    } else {
      SendError(id, kUnknownMethod, "there is no method " + Quoted(*method));
    }
  }

  [[nodiscard]] Json Greeting(std::string_view asked) const {
    const bool is_known = std::ranges::contains(kProtocolVersions, asked);
    return {{"protocolVersion", is_known ? asked : kProtocolVersions.front()},
            {"capabilities", {{"tools", Json::object()}}},
            {"serverInfo", {{"name", "fireline"}, {"version", version_}}},
            {"instructions", kInstructions}};
  }

  void QueueCall(const Json& id, const std::string& tool, const Json& arguments) {
    if (!IsTool(tool)) {
      SendError(id, kInvalidParams, "there is no tool " + Quoted(tool));
    } else if (Result<ToolCommand> command = CommandOfCall(tool, arguments, settings_)) {
      calls_.emplace_back(id, *std::move(command));
    } else {
      Send(id, "result", FailedCall(command.error().message));
    }
  }

  void CancelCall(const Json& id) {
    const auto call = std::ranges::find(calls_, id, &Call::id);
    if (call == calls_.end()) return;
    call->cancelled = true;
    if (call->process) {
      call->process->Cancel();
    } else {
      calls_.erase(call);
    }
  }

  void StartWaitingCalls() {
    std::size_t running = 0;
    for (auto call = calls_.begin(); call != calls_.end() && running < kMostRunningCalls;) {
      if (!call->process) {
        auto started = ToolProcess::Start(program_, call->command);
        if (!started) {
          Send(call->id, "result", FailedCall(started.error().message));
          call = calls_.erase(call);
          continue;
        }
        call->process = *std::move(started);
      }
      ++running;
      ++call;
    }
  }

  Calls::iterator Answer(Calls::iterator call) {
    const Json result = call->process->Finish();
    if (!call->cancelled) Send(call->id, "result", result);
    return calls_.erase(call);
  }

  const Settings& settings_;
  const Program& program_;
  std::string_view version_;
  std::string line_;
  Calls calls_;
};

}  // namespace

Status Serve(const Settings& settings, const Program& program, std::string_view version) {
  return Conversation(settings, program, version).Run();
}

}  // namespace fireline::mcp
