#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string_view>
#include <type_traits>

#include <nanobind/nanobind.h>

#include "core/error.h"

namespace fireline::python {

namespace nb = nanobind;

/// Does work on another thread, while the calling one waits without the interpreter lock. That one
/// hears Ctrl-C, and runs all the Python that the work needs: PySpark keeps a job's group and tags
/// for each thread, and cancels a query only on the thread that is interrupted.
class Caller {
 public:
  [[nodiscard]] std::stop_token stop() const { return stop_.get_token(); }

  /// Gives the value of the `Result` that `work` gives, or raises its error.
  template <class Work>
  auto Run(const Work& work) {
    std::optional<std::invoke_result_t<Work>> result;
    Serve([&] { result.emplace(work()); });
    if (!*result) Raise(result->error());
    return **std::move(result);
  }

  /// For the work's threads: has `call`, which gives a `Result`, run by the calling thread. An
  /// `Exception` becomes its error, and a `KeyboardInterrupt` stops the work.
  template <class Call>
  std::invoke_result_t<Call> Ask(const Call& call) {
    std::optional<std::invoke_result_t<Call>> result;
    FIRELINE_TRY(Post([&] { result.emplace(call()); }));
    return *std::move(result);
  }

 private:
  struct Request {
    const std::function<void()>& call;
    std::optional<Status> outcome;
  };

  [[noreturn]] static void Raise(const Error& error);
  void Serve(const std::function<void()>& work);
  Status Post(const std::function<void()>& call);
  Status Answer(const std::function<void()>& call);
  void Interrupt(std::exception_ptr cause);

  std::stop_source stop_;
  std::exception_ptr interruption_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Request*> requests_;
  bool is_done_ = false;
};

// Bytes that are not UTF-8, as in a file's name, pass both ways as they do in `os`.
nb::str ToPython(std::string_view text);
std::string TextOf(nb::handle text);

}  // namespace fireline::python
