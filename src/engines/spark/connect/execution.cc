#include "engines/spark/connect/execution.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <thread>
#include <tuple>
#include <utility>

#include "core/error.h"
#include "core/uuid.h"
#include "engines/spark/connect/failures.h"
#include "engines/spark/connect/result_reader.h"
#include "net/pause.h"

namespace fireline::spark {
namespace {

using namespace std::chrono_literals;

/// Spark ends every stream after two minutes, so a longer silence suggests a dead connection.
constexpr Duration kLongestSilence = 150s;
/// A stream that lasted this long was waiting for a slow query, not failing.
constexpr Duration kHealthyStream = 10s;
/// How many streams in a row may end at once with nothing to show.
constexpr int kMostFruitlessStreams = 5;

class Execution {
 public:
  Execution(Client& client, const wire::Plan& plan, const ResultSink& sink)
      : client_(client), plan_(plan), reader_(sink) {}

  Status Run() {
    FIRELINE_TRY(client_.CheckNotStopped());
    // From the thread that asks, since this one may be stuck in a sink that cannot write.
    const std::stop_callback on_stop(client_.stop(), [this] { Interrupt(); });
    const Status outcome = Follow();
    Interrupt();
    client_.Release(id_);
    return outcome;
  }

 private:
  /// How one stream ended: with the result, gracefully but with more to come, or with a failure.
  struct Ending {
    bool done = false;
    std::optional<RpcFailure> failure;
  };

  Status Follow() {
    bool submit = true;
    for (int fruitless = 0; fruitless < kMostFruitlessStreams;) {
      const auto began = std::chrono::steady_clock::now();
      const std::int64_t responses_before = responses_;
      const Ending ending = FIRELINE_TRY(Drain(submit ? Submit() : Reattach()));
      if (ending.done) return {};
      FIRELINE_TRY(client_.CheckNotStopped());
      submit = ending.failure && NeverArrived(*ending.failure);
      if (ending.failure && !submit) FIRELINE_TRY(Survive(*ending.failure));
      if (responses_ > 0 && last_response_id_.empty()) break;  // There is no place to resume at.
      const bool healthy = responses_ > responses_before ||
                           std::chrono::steady_clock::now() - began >= kHealthyStream;
      fruitless = healthy ? 0 : fruitless + 1;
      std::ignore = Pause(fruitless * fruitless * 50ms, client_.stop());
    }
    return std::unexpected(
        Error{ErrorKind::kSource,
              fmt::format("Spark at {} keeps dropping the result's stream before its end",
                          client_.endpoint().address),
              true});
  }

  Call Submit() {
    wire::ExecutePlanRequest request;
    request.set_operation_id(id_);
    *request.mutable_plan() = plan_;
    request.add_request_options()->mutable_reattach_options()->set_reattachable(true);
    return client_.Start("ExecutePlan", std::move(request));
  }

  Call Reattach() {
    wire::ReattachExecuteRequest request;
    request.set_operation_id(id_);
    request.set_last_response_id(last_response_id_);
    return client_.Start("ReattachExecute", std::move(request));
  }

  Result<Ending> Drain(Call call) {
    wire::ExecutePlanResponse response;
    while (true) {
      const RpcResult<bool> received = call.Next(response, kLongestSilence);
      if (!received) return Ending{.failure = received.error()};
      if (!*received) return Ending{};
      ++responses_;
      last_response_id_ = response.response_id();
      FIRELINE_TRY(client_.CheckNotStopped());
      if (response.has_schema()) reader_.Declare(response.schema());
      if (response.has_arrow_batch() && !FIRELINE_TRY(reader_.Read(response.arrow_batch()))) {
        return Ending{.done = true};
      }
      if (response.has_result_complete()) {
        over_ = true;
        std::ignore = call.Next(response, kTidyingPatience);  // Lets the call end uncancelled.
        FIRELINE_TRY(reader_.Finish());
        return Ending{.done = true};
      }
    }
  }

  /// Whether it is certain that the statement did not run. A server that restarted has not heard
  /// of it either, but may have run it before.
  [[nodiscard]] bool NeverArrived(const RpcFailure& failure) const {
    return responses_ == 0 && client_.notices_restarts() &&
           HasErrorClass(failure, "INVALID_HANDLE.OPERATION_NOT_FOUND");
  }

  /// Succeeds if reattaching is worth a try.
  Status Survive(const RpcFailure& failure) {
    if (failure.transient()) return client_.Recover();
    // The first request was only slow to arrive, or the server dropped the wrong one of two
    // streams.
    if (HasErrorClass(failure, "INVALID_HANDLE.OPERATION_ALREADY_EXISTS") ||
        HasErrorClass(failure, "INVALID_CURSOR.DISCONNECTED")) {
      return {};
    }
    const std::unexpected<Error> error = client_.Explain(failure);
    if (error.error().kind == ErrorKind::kEvaluation) over_ = true;
    return error;
  }

  /// Does its work once, and a second caller waits for the first.
  void Interrupt() {
    constexpr int kAttempts = 10;
    const std::scoped_lock lock(interrupting_);
    wire::InterruptRequest request;
    request.set_interrupt_type(wire::INTERRUPT_TYPE_OPERATION_ID);
    request.set_operation_id(id_);
    for (int attempt = 0; attempt < kAttempts && !over_; ++attempt) {
      const bool known_to_server = responses_ > 0;
      wire::InterruptResponse response;
      const RpcResult<void> sent =
          client_.StartTidying("Interrupt", request).Await(response, kTidyingPatience);
      if (!sent || known_to_server || !response.interrupted_ids().empty()) break;
      std::this_thread::sleep_for(100ms);  // The interrupt may have overtaken the statement.
    }
    over_ = true;
  }

  Client& client_;
  const wire::Plan& plan_;
  ResultReader reader_;
  const std::string id_ = NewUuid();
  std::string last_response_id_;
  std::atomic<std::int64_t> responses_ = 0;
  std::atomic<bool> over_ = false;  ///< Whether nothing is left to interrupt.
  std::mutex interrupting_;
};

}  // namespace

Status Execute(Client& client, const wire::Plan& plan, const ResultSink& sink) {
  return Execution(client, plan, sink).Run();
}

}  // namespace fireline::spark
