#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <new>
#include <typeinfo>

#include "core/uuid.h"
#include "fireline/record_builder.h"
#include "records/issue.h"

namespace fireline::records {
namespace {

std::string WithDetail(std::string_view text, const About& about) {
  return about.detail.empty() ? std::string(text) : fmt::format("{} ::: {}", text, about.detail);
}

Issue ErrorAt(std::string_view text, const About& about, const std::source_location& place) {
  Issue issue = MakeIssue(Category::kError, text, about);
  issue.causes = {{WithDetail(text, about), {StackFrame::At(place)}}};
  return issue;
}

/// Of the exception being handled, without what `std::throw_with_nested` wraps it in.
std::string ThrownClass() {
  const char* mangled = abi::__cxa_current_exception_type()->name();
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  const std::string_view name = demangled ? demangled.get() : mangled;
  constexpr std::string_view kWrapper = "std::_Nested_exception<";
  if (!name.starts_with(kWrapper)) return std::string(name);
  return std::string(name.substr(kWrapper.size(), name.size() - kWrapper.size() - 1));
}

/// The issue of an exception alone, whose one cause has the frames that it carries itself.
Issue IssueOfThrown(const std::exception_ptr& thrown) {
  const auto foreign = [](const std::string& text) {
    Issue issue = SplitIssue(Category::kError, ThrownClass() + (text.empty() ? "" : ": " + text));
    issue.causes = {{text}};
    return issue;
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const IssueError& error) {
    return error.issue();
  } catch (const std::exception& error) {
    return foreign(error.what());
  } catch (...) {
    return foreign("");
  }
}

std::exception_ptr NestedIn(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::nested_exception& nesting) {
    return nesting.nested_ptr();
  } catch (...) {
    return nullptr;
  }
}

}  // namespace

std::string NewFlight() { return NewUuid(); }

IssueError::IssueError(std::string_view text, const About& about, std::source_location place)
    : std::runtime_error(WithDetail(text, about)), issue_(ErrorAt(text, about, place)) {}

void ThrowError(std::string_view text, const About& about, std::source_location place) {
  std::throw_with_nested(IssueError(text, about, place));
}

void RecordLog::Debug(std::string_view text, const About& about) {
  Add(MakeIssue(Category::kDebug, text, about));
}

void RecordLog::Info(std::string_view text, const About& about) {
  Add(MakeIssue(Category::kInfo, text, about));
}

void RecordLog::Warn(std::string_view text, const About& about) {
  Add(MakeIssue(Category::kWarning, text, about));
}

void RecordLog::Error(std::string_view text, const About& about, std::source_location place) {
  Issue issue = ErrorAt(text, about, place);
  issue.causes.front().stack.push_back(StackFrame::At(caller_));
  Add(std::move(issue));
}

void RecordLog::Add(Issue issue) {
  features_ |= std::to_underlying(issue.category);
  issues_.push_back(std::move(issue));
}

bool RecordLog::Attempt(const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (...) {
    // A thread that is being cancelled has no exception to point to.
    const std::exception_ptr thrown = std::current_exception();
    if (!thrown || *abi::__cxa_current_exception_type() == typeid(std::bad_alloc)) throw;
    Issue issue = IssueOfThrown(thrown);
    issue.causes = CausesOf(thrown);
    Add(std::move(issue));
    return false;
  }
}

std::vector<Cause> RecordLog::CausesOf(std::exception_ptr thrown) const {
  std::vector<Cause> causes;
  for (; thrown; thrown = NestedIn(thrown)) {
    Cause& cause = causes.emplace_back(IssueOfThrown(thrown).causes.front());
    for (const auto& [exception, place] : passed_) {
      if (exception == thrown) cause.stack.push_back(StackFrame::At(place));
    }
    cause.stack.push_back(StackFrame::At(caller_));
  }
  return causes;
}

void RecordLog::CountUnhandled() const { counters().Add("record.exception.unhandled.count"); }

void RecordLog::CountRecord(const Envelope& envelope, bool has_data) const {
  counters().CountRecords(envelope.features, envelope.is_error() || !has_data);
  for (const Issue& issue : envelope.issues) counters().CountIssues(issue.category, issue.id);
}

}  // namespace fireline::records
