#include "caller.h"

#include <chrono>
#include <thread>
#include <utility>

namespace fireline::python {
namespace {

constexpr std::chrono::milliseconds kSignalInterval{50};

nb::object ErrorClass(const char* name) {
  return nb::module_::import_("fireline.errors").attr(name);
}

}  // namespace

void Caller::Raise(const Error& error) {
  const char* name = error.kind == ErrorKind::kUsage     ? "UsageError"
                     : error.kind == ErrorKind::kSource  ? "SourceError"
                     : error.kind == ErrorKind::kRefused ? "RefusedError"
                                                         : "EvaluationError";
  const nb::object raised = ErrorClass(name)(ToPython(error.message));
  raised.attr("retryable") = error.retryable;
  PyErr_SetObject(raised.type().ptr(), raised.ptr());
  throw nb::python_error();
}

void Caller::Serve(const std::function<void()>& work) {
  std::exception_ptr thrown;
  std::thread worker([&] {
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    is_done_ = true;
    changed_.notify_all();
  });
  while (true) {
    Request* request = nullptr;
    {
      const nb::gil_scoped_release released;
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, kSignalInterval, [&] { return is_done_ || !requests_.empty(); });
      if (is_done_) break;
      if (!requests_.empty()) request = requests_.front();
    }
    if (PyErr_CheckSignals() != 0) Interrupt(std::make_exception_ptr(nb::python_error()));
    if (request == nullptr) continue;
    Status outcome = Answer(request->call);
    const std::scoped_lock lock(mutex_);
    request->outcome = std::move(outcome);
    requests_.pop_front();
    changed_.notify_all();
  }
  {
    const nb::gil_scoped_release released;  // A thread's end may free what Python lent it.
    worker.join();
  }
  if (interruption_ || thrown) std::rethrow_exception(interruption_ ? interruption_ : thrown);
}

Status Caller::Post(const std::function<void()>& call) {
  Request request{call};
  std::unique_lock lock(mutex_);
  requests_.push_back(&request);
  changed_.notify_all();
  changed_.wait(lock, [&] { return request.outcome.has_value(); });
  return *std::move(request.outcome);
}

Status Caller::Answer(const std::function<void()>& call) {
  try {
    if (!stop_.stop_requested()) {
      call();
      return {};
    }
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_Exception)) {
      return Fail(
          error.matches(ErrorClass("SourceError")) ? ErrorKind::kSource : ErrorKind::kEvaluation,
          "{}", TextOf(nb::str(error.value())));
    }
    Interrupt(std::current_exception());
  } catch (...) {
    Interrupt(std::current_exception());
  }
  return Stopped();
}

void Caller::Interrupt(std::exception_ptr cause) {
  if (!interruption_) interruption_ = std::move(cause);
  stop_.request_stop();
}

nb::str ToPython(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

std::string TextOf(nb::handle text) {
  const auto bytes = nb::cast<nb::bytes>(text.attr("encode")("utf-8", "surrogateescape"));
  return {bytes.c_str(), bytes.size()};
}

}  // namespace fireline::python
