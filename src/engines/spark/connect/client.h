#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "engines/spark/connect/rpc.h"
#include "fireline/error.h"
#include "spark_connect.pb.h"

namespace fireline::spark {

/// How long a call that only tidies up may hold back the caller.
inline constexpr Duration kTidyingPatience = std::chrono::seconds(5);

/// Makes calls in the name of one session. Destroying it releases the session, unless the URL
/// named it.
class Client {
 public:
  Client(Endpoint endpoint, std::string trusted_pem, Duration connect_timeout,
         std::stop_token stop);
  ~Client();

  [[nodiscard]] const Endpoint& endpoint() const { return channel_.endpoint(); }
  [[nodiscard]] const std::stop_token& stop() const { return stop_; }
  [[nodiscard]] bool owns_session() const { return endpoint().session_id.empty(); }

  /// Whether the server would tell us if it had restarted and forgotten the session. Spark 3.5
  /// makes a new one of the same name instead.
  [[nodiscard]] bool notices_restarts() const { return !server_side_id_.empty(); }

  /// Starts a call that a request to stop breaks.
  template <class Request>
  Call Start(std::string_view method, Request request) {
    return channel_.Start(method, Signed(std::move(request)), stop_);
  }

  /// Starts a call that must get through even after a request to stop. Thread-safe.
  template <class Request>
  Call StartTidying(std::string_view method, Request request) {
    return channel_.Start(method, Signed(std::move(request)));
  }

  /// Reads or changes settings within the connect time-out. The first call makes the session.
  RpcResult<wire::ConfigResponse> Configure(const wire::ConfigRequest& request);

  /// After a broken call: connects anew until the server answers, or the connect time-out is up.
  Status Recover();

  /// Lets the server forget an operation, without waiting for it to.
  void Release(const std::string& operation_id);

  /// The failure in words, or `kStopped` if a request to stop lies behind it.
  [[nodiscard]] std::unexpected<Error> Explain(const RpcFailure& failure) const;
  [[nodiscard]] Status CheckNotStopped() const;

 private:
  template <class Request>
  [[nodiscard]] Request Signed(Request request) const {
    request.set_session_id(session_id_);
    request.mutable_user_context()->set_user_id(endpoint().user_id);
    request.set_client_type(endpoint().user_agent);
    if constexpr (requires { request.client_observed_server_side_session_id(); }) {
      request.set_client_observed_server_side_session_id(server_side_id_);
    }
    return request;
  }

  void AwaitRelease();

  Channel channel_;
  Duration connect_timeout_;
  std::stop_token stop_;
  std::string session_id_;
  std::string server_side_id_;
  /// What opened the session. Repeated after a break, since Spark 3.5 may have restarted.
  wire::ConfigRequest greeting_;
  bool reachable_ = false;  ///< As far as we know. No time is spent tidying a server that is not.
  std::optional<Call> release_;
};

}  // namespace fireline::spark
