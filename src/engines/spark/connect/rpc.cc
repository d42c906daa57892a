#include "engines/spark/connect/rpc.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <limits>
#include <utility>

#include <absl/log/globals.h>
#include <google/protobuf/message_lite.h>
#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

namespace fireline::spark {
namespace {

constexpr std::string_view kServicePath = "/spark.connect.SparkConnectService/";

/// How far the server may run ahead of the reader. It bounds our memory, and it must be less than
/// what the server keeps of the responses it has sent (10 MiB in Spark 4), or a stream that is cut
/// could not be resumed.
constexpr int kWindowBytes = 2 << 20;
/// Spark's errors travel in trailers, and can exceed gRPC's default of 8 KiB.
constexpr int kMaxTrailerBytes = 1 << 20;

/// gRPC logs failed handshakes to standard error, and headers too if its variables ask it to.
void SilenceGrpc() {
  static std::once_flag once;
  std::call_once(once, [] {
    unsetenv("GRPC_VERBOSITY");  // It would set the level anew whenever gRPC starts.
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kInfinity);
  });
}

RpcFailure::Kind KindOfStatus(const grpc::Status& status) {
  using enum RpcFailure::Kind;
  switch (status.error_code()) {
    case grpc::UNAVAILABLE:
    case grpc::CANCELLED:
      return kBroken;
    case grpc::DEADLINE_EXCEEDED:
      return kSilent;
    case grpc::UNAUTHENTICATED:
    case grpc::PERMISSION_DENIED:
      return kDenied;
    case grpc::UNIMPLEMENTED:
      return kNoMethod;
    case grpc::INTERNAL:  // Spark's own errors have details; a stream that a proxy reset has none.
      return status.error_details().empty() && status.error_message().contains("RST_STREAM")
                 ? kBroken
                 : kAnswered;
    default:
      return kAnswered;
  }
}

}  // namespace

/// On the wire every method is a stream with one request, so one class serves them all.
class Call::State {
 public:
  State(std::shared_ptr<grpc::Channel> channel, const Endpoint& endpoint, std::string_view method,
        const Message& request, const std::stop_token& stop)
      : path_(std::string(kServicePath).append(method)),
        on_stop_(stop, [this] { context_.TryCancel(); }) {
    for (const auto& [name, value] : endpoint.headers) context_.AddMetadata(name, value);
    if (!endpoint.token.empty()) context_.AddMetadata("authorization", "Bearer " + endpoint.token);
    // Corked headers leave with the request, and have no completion of their own.
    context_.set_initial_metadata_corked(true);
    stream_ = grpc::GenericStub(std::move(channel)).PrepareCall(&context_, path_, &queue_);
    stream_->StartCall(nullptr);
    const grpc::Slice bytes(request.SerializeAsString());
    stream_->WriteLast(grpc::ByteBuffer(&bytes, 1), {}, &context_);
  }

  ~State() {
    if (!finished_) {
      context_.TryCancel();
      Finish();
    }
    queue_.Shutdown();
    void* tag = nullptr;
    bool ok = false;
    while (queue_.Next(&tag, &ok)) {
    }
  }

  RpcResult<bool> Next(Message& response, Duration patience) {
    grpc::ByteBuffer buffer;
    stream_->Read(&buffer, &buffer);
    if (Wait(&buffer, patience)) {
      grpc::Slice bytes;
      if (buffer.DumpToSingleSlice(&bytes).ok() &&
          response.ParseFromArray(bytes.begin(), static_cast<int>(bytes.size()))) {
        return true;
      }
      return std::unexpected(RpcFailure{RpcFailure::Kind::kGarbled});
    }
    const grpc::Status status = Finish();
    if (status.ok()) return false;
    if (timed_out_) return std::unexpected(RpcFailure{RpcFailure::Kind::kSilent});
    return std::unexpected(
        RpcFailure{KindOfStatus(status), status.error_message(), status.error_details()});
  }

 private:
  static constexpr Duration kPatienceForStatus = std::chrono::seconds(30);

  /// Whether the operation of this tag succeeded. If it takes too long, the call is cancelled.
  bool Wait(const void* wanted, Duration patience) {
    const gpr_timespec deadline = gpr_time_add(
        gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_micros(patience.count(), GPR_TIMESPAN));
    void* tag = nullptr;
    bool ok = false;
    while (tag != wanted) {
      if (timed_out_) {
        queue_.Next(&tag, &ok);
      } else if (queue_.AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::TIMEOUT) {
        timed_out_ = true;
        context_.TryCancel();
      }
    }
    return ok;
  }

  grpc::Status Finish() {
    grpc::Status status;
    stream_->Finish(&status, &status);
    Wait(&status, kPatienceForStatus);
    finished_ = true;
    return status;
  }

  std::string path_;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  bool timed_out_ = false;
  bool finished_ = false;
  std::stop_callback<std::function<void()>> on_stop_;
};

Call::Call(std::unique_ptr<State> state) : state_(std::move(state)) {}
Call::Call(Call&&) noexcept = default;
Call& Call::operator=(Call&&) noexcept = default;
Call::~Call() = default;

RpcResult<bool> Call::Next(Message& response, Duration patience) {
  return state_->Next(response, patience);
}

RpcResult<void> Call::Await(Message& response, Duration patience) {
  const RpcResult<bool> first = Next(response, patience);
  if (!first) return std::unexpected(first.error());
  if (!*first) return std::unexpected(RpcFailure{RpcFailure::Kind::kGarbled});
  // The status follows the response; leaving before it would cancel the call.
  const std::unique_ptr<Message> surplus(response.New());
  return Next(*surplus, patience).transform([](bool) {});
}

Channel::Channel(Endpoint endpoint, std::string trusted_pem, Duration connect_timeout)
    : endpoint_(std::move(endpoint)),
      trusted_pem_(std::move(trusted_pem)),
      connect_timeout_(connect_timeout) {
  SilenceGrpc();
  Reconnect();
}

Call Channel::Start(std::string_view method, const Message& request, const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  return Call(std::make_unique<Call::State>(channel_, endpoint_, method, request, stop));
}

void Channel::Reconnect() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // One row can be of any size.
  arguments.SetInt(GRPC_ARG_MAX_METADATA_SIZE, kMaxTrailerBytes);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kWindowBytes);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, endpoint_.loopback ? 0 : 1);
  // Despite its name, this is how long gRPC gives an attempt to connect. Ours must run out first.
  const auto attempt = std::chrono::ceil<std::chrono::milliseconds>(2 * connect_timeout_).count();
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS,
                   std::clamp<std::int64_t>(attempt, 1000, std::numeric_limits<int>::max()));
  const auto credentials = endpoint_.tls ? grpc::SslCredentials({.pem_root_certs = trusted_pem_})
                                         : grpc::InsecureChannelCredentials();
  // With the scheme spelt out, a host named `unix` stays a host.
  auto channel = grpc::CreateCustomChannel("dns:///" + endpoint_.address, credentials, arguments);
  const std::scoped_lock lock(mutex_);
  channel_ = std::move(channel);
}

}  // namespace fireline::spark
