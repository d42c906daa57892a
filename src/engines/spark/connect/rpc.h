#pragma once

#include <chrono>
#include <expected>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>

#include "engines/spark/endpoint.h"

namespace google::protobuf {
class MessageLite;
}
namespace grpc {
class Channel;
}

namespace fireline::spark {

using Message = google::protobuf::MessageLite;
using Duration = std::chrono::microseconds;

/// How a call failed, before it is put into words for a user.
struct RpcFailure {
  enum class Kind {
    kBroken,    ///< No connection, or it was lost.
    kSilent,    ///< The server said nothing for too long.
    kDenied,    ///< The credentials were refused.
    kNoMethod,  ///< The server lacks the method.
    kGarbled,   ///< A response could not be parsed.
    kAnswered,  ///< The server reported an error of its own.
  };

  Kind kind = Kind::kBroken;
  std::string message;
  std::string details;  ///< A serialised `google.rpc.Status`, if Spark sent one.

  [[nodiscard]] bool transient() const { return kind == Kind::kBroken || kind == Kind::kSilent; }
};

template <class T>
using RpcResult = std::expected<T, RpcFailure>;

/// A request that is on its way, and its responses. Destroying it cancels it.
class Call {
 public:
  Call(Call&&) noexcept;
  Call& operator=(Call&&) noexcept;
  ~Call();

  /// Waits up to `patience` for a response. False if the call has ended well. Not to be called
  /// again after that, or after a failure.
  RpcResult<bool> Next(Message& response, Duration patience);

  /// Waits for the outcome of a call that has one response.
  RpcResult<void> Await(Message& response, Duration patience);

 private:
  friend class Channel;
  class State;
  explicit Call(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// The connection to a Spark Connect server, made by the first call. Thread-safe.
class Channel {
 public:
  /// `trusted_pem` replaces the system's certificates unless it is empty.
  Channel(Endpoint endpoint, std::string trusted_pem, Duration connect_timeout);

  [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }

  /// Returns at once. A request to `stop` breaks the call.
  Call Start(std::string_view method, const Message& request, const std::stop_token& stop = {});

  /// Makes later calls use a new connection, as the old one may be dead without knowing it.
  void Reconnect();

 private:
  Endpoint endpoint_;
  std::string trusted_pem_;
  Duration connect_timeout_;
  std::mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace fireline::spark
