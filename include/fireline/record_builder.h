#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fireline/records.h"

namespace fireline::records {

/// A random UUID.
std::string NewFlight();

/// What the builders of a job share. Give each thread its own, with the same flight.
struct Job {
  std::string flight = NewFlight();
  Counters counters;
};

/// An error that is raised on purpose, and becomes an issue with its id.
class IssueError : public std::runtime_error {
 public:
  explicit IssueError(std::string_view text, const About& about = {},
                      std::source_location place = std::source_location::current());

  [[nodiscard]] const Issue& issue() const { return issue_; }

 private:
  Issue issue_;
};

/// Throws an `IssueError`. Within a handler, the exception being handled becomes its cause.
[[noreturn]] void ThrowError(std::string_view text, const About& about = {},
                             std::source_location place = std::source_location::current());

/// The log of the record that is being built.
class RecordLog {
 public:
  /// `caller` is where the build began, which ends every stack.
  RecordLog(Job& job, std::source_location caller) : job_(&job), caller_(caller) {}

  // Each logs an issue, sets its category's bit, and returns.
  void Debug(std::string_view text, const About& about = {});
  void Info(std::string_view text, const About& about = {});
  void Warn(std::string_view text, const About& about = {});
  void Error(std::string_view text, const About& about = {},
             std::source_location place = std::source_location::current());

  void SetFeatures(std::int32_t bits) { features_ |= bits; }
  void Count(std::string_view name, std::int64_t amount = 1) { job_->counters.Add(name, amount); }

  /// Calls `step`. A C++ exception has no stack, so one that passes here gets this line as a frame.
  template <class Step>
  decltype(auto) Traced(Step&& step, std::source_location place = std::source_location::current()) {
    try {
      return std::forward<Step>(step)();
    } catch (...) {
      passed_.emplace_back(std::current_exception(), place);
      throw;
    }
  }

  // The life cycle, for builders.

  /// Calls `step`, and logs what it throws as an error. Running out of memory is not caught.
  /// Returns whether it ran to its end.
  bool Attempt(const std::function<void()>& step);
  [[nodiscard]] bool Has(std::int32_t bits) const { return (features_ & bits) != 0; }
  [[nodiscard]] Envelope ToEnvelope() const { return {features_, job_->flight, issues_}; }
  [[nodiscard]] Counters& counters() const { return job_->counters; }

  /// Counts and gives the record that `make` makes. If that throws, it is an error record holding
  /// only that exception, from `make_error` or, if that throws too, with nothing but its envelope.
  template <class Output, class Make, class MakeError>
  Output Emit(const Make& make, const MakeError& make_error) const {
    std::optional<Output> record;
    RecordLog failure(*job_, caller_);
    if (!failure.Attempt([&] { record = make(ToEnvelope()); })) {
      CountUnhandled();
      if (!RecordLog(failure).Attempt([&] { record = make_error(failure.ToEnvelope()); }))
        static_cast<Envelope&>(record.emplace()) = failure.ToEnvelope();
    }
    CountRecord(*record, record->data.has_value());
    return *std::move(record);
  }
  void CountUnhandled() const;

 private:
  void Add(Issue issue);
  [[nodiscard]] std::vector<Cause> CausesOf(std::exception_ptr thrown) const;
  void CountRecord(const Envelope& envelope, bool has_data) const;

  Job* job_;
  std::source_location caller_;
  std::int32_t features_ = 0;
  std::vector<Issue> issues_;
  std::vector<std::pair<std::exception_ptr, std::source_location>> passed_;
};

/// Makes a record of each input, so that a bad input becomes an error record and does not end the
/// job. `Output` is a `Record`, or derives from one to add columns.
template <class Input, class Data, class Output = Record<Data, Input>>
class RecordBuilder {
 public:
  virtual ~RecordBuilder() = default;

  /// No record if the input gives no payload or is to be skipped, unless it had an error.
  std::optional<Output> Build(const Input& input, Job& job,
                              std::source_location caller = std::source_location::current()) {
    job.counters.CountInputs();
    return BuildNested(input, RecordLog(job, caller));
  }

  /// The same for a part of an input that has been counted, starting from that input's log.
  std::optional<Output> BuildNested(const Input& input, RecordLog log) {
    std::optional<Data> data;
    log.Attempt([&] { data = BuildData(input, log); });
    const bool is_error = log.Has(feature::kError);
    if (!is_error && (!data || log.Has(feature::kSkip))) {
      log.counters().CountSkipped();
      return std::nullopt;
    }
    return log.Emit<Output>(
        [&](Envelope envelope) {
          return is_error ? ErrorRecord(input, std::move(data), std::move(envelope))
                          : DataRecord(input, *std::move(data), std::move(envelope));
        },
        [&](Envelope envelope) { return ErrorRecord(input, std::nullopt, std::move(envelope)); });
  }

 protected:
  virtual std::optional<Data> BuildData(const Input& input, RecordLog& log) = 0;

  virtual Output DataRecord(const Input& /*input*/, Data data, Envelope envelope) {
    Output record;
    static_cast<Envelope&>(record) = std::move(envelope);
    record.data = std::move(data);
    return record;
  }

  /// `data` is what `BuildData` gave after it logged an error. By default the record keeps that,
  /// and the input too, so that it can be tried again.
  virtual Output ErrorRecord(const Input& input, std::optional<Data> data, Envelope envelope) {
    Output record;
    static_cast<Envelope&>(record) = std::move(envelope);
    record.data = std::move(data);
    if constexpr (requires { record.source = input; }) record.source = input;
    return record;
  }
};

/// Splits an input into parts, each of which a nested builder makes into a record. The input counts
/// once, and each part succeeds or fails alone.
template <class Input, class Part, class Data, class Output = Record<Data, Part>>
class CompositeBuilder {
 public:
  /// `nested` must outlive it.
  explicit CompositeBuilder(RecordBuilder<Part, Data, Output>& nested) : nested_(&nested) {}
  virtual ~CompositeBuilder() = default;

  /// A split that throws or logs an error gives one error record.
  std::vector<Output> Build(const Input& input, Job& job,
                            std::source_location caller = std::source_location::current()) {
    job.counters.CountInputs();
    RecordLog log(job, caller);
    std::vector<Part> parts;
    if (!log.Attempt([&] { parts = Split(input, log); })) log.CountUnhandled();
    std::vector<Output> records;
    if (log.Has(feature::kError)) {
      const auto make = [&](Envelope envelope) { return ErrorRecord(input, std::move(envelope)); };
      records.push_back(log.Emit<Output>(make, make));
      return records;
    }
    if (parts.empty()) job.counters.CountSkipped();
    for (const Part& part : parts) {
      if (std::optional<Output> record = nested_->BuildNested(part, log))
        records.push_back(*std::move(record));
    }
    return records;
  }

 protected:
  /// What it logs goes into the record of every part.
  virtual std::vector<Part> Split(const Input& input, RecordLog& log) = 0;

  /// By default the record keeps the input, if its `source` can hold that.
  virtual Output ErrorRecord(const Input& input, Envelope envelope) {
    Output record;
    static_cast<Envelope&>(record) = std::move(envelope);
    if constexpr (requires { record.source = input; }) record.source = input;
    return record;
  }

 private:
  RecordBuilder<Part, Data, Output>* nested_;
};

}  // namespace fireline::records
