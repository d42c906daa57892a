#include "engines/spark/connect/client.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/error.h"
#include "core/uuid.h"
#include "engines/spark/connect/failures.h"
#include "net/pause.h"

namespace fireline::spark {

Client::Client(Endpoint endpoint, std::string trusted_pem, Duration connect_timeout,
               std::stop_token stop)
    : channel_(std::move(endpoint), std::move(trusted_pem), connect_timeout),
      connect_timeout_(connect_timeout),
      stop_(std::move(stop)),
      session_id_(owns_session() ? NewUuid() : channel_.endpoint().session_id) {}

Client::~Client() {
  if (!reachable_) return;
  AwaitRelease();
  if (!owns_session()) return;
  // Spark 3.5 lacks this method, and lets the session expire.
  wire::Empty ignored;
  std::ignore = StartTidying("ReleaseSession", wire::ReleaseSessionRequest())
                    .Await(ignored, kTidyingPatience);
}

RpcResult<wire::ConfigResponse> Client::Configure(const wire::ConfigRequest& request) {
  wire::ConfigResponse response;
  const RpcResult<void> done = Start("Config", request).Await(response, connect_timeout_);
  reachable_ = done || done.error().kind == RpcFailure::Kind::kAnswered;
  FIRELINE_TRY(done);
  greeting_ = request;
  server_side_id_ = response.server_side_session_id();
  return response;
}

Status Client::Recover() {
  using Clock = std::chrono::steady_clock;
  constexpr Duration kLongestPause = std::chrono::seconds(1);
  const Clock::time_point deadline = Clock::now() + connect_timeout_;
  const auto left = [&] { return std::chrono::ceil<Duration>(deadline - Clock::now()); };
  for (Duration pause = std::chrono::milliseconds(50);;
       pause = std::min(2 * pause, kLongestPause)) {
    FIRELINE_TRY(CheckNotStopped());
    channel_.Reconnect();
    wire::ConfigResponse response;
    const RpcResult<void> answered = Start("Config", greeting_).Await(response, left());
    if (answered) {
      reachable_ = true;
      return {};
    }
    if (!answered.error().transient()) return Explain(answered.error());
    if (left() <= 2 * pause) {
      reachable_ = false;
      return Explain(answered.error());
    }
    std::ignore = Pause(pause, stop_);
  }
}

void Client::Release(const std::string& operation_id) {
  if (!reachable_) return;
  AwaitRelease();
  wire::ReleaseExecuteRequest request;
  request.set_operation_id(operation_id);
  request.mutable_release_all();
  release_ = StartTidying("ReleaseExecute", std::move(request));
}

void Client::AwaitRelease() {
  wire::Empty ignored;
  // If this fails the server drops the operation by itself, some minutes later.
  if (release_) std::ignore = release_->Await(ignored, kTidyingPatience);
  release_.reset();
}

std::unexpected<Error> Client::Explain(const RpcFailure& failure) const {
  const Status running = CheckNotStopped();
  return std::unexpected(running ? ExplainFailure(failure, endpoint()) : running.error());
}

Status Client::CheckNotStopped() const { return fireline::CheckNotStopped(stop_); }

}  // namespace fireline::spark
