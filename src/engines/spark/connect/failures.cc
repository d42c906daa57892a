#include "engines/spark/connect/failures.h"

#include <ranges>
#include <string>

#include <fmt/format.h>

#include "core/text.h"
#include "spark_connect.pb.h"

namespace fireline::spark {
namespace {

constexpr std::size_t kLongestMessage = 1000;

/// Without what Spark appends: a plan, the statement with a marker under it, or a stack.
std::string_view WithoutAppendix(std::string_view message) {
  for (const std::string_view start : {";\n", "\n== ", "\n\tat ", "\nJVM stacktrace:",
                                       "\nDriver stacktrace:", "\nCaused by: ", "\n+- ", "\n:- "}) {
    message = message.substr(0, message.find(start));
  }
  return message;
}

/// A failed task's own error, without the account of which attempt failed where.
std::string_view WithoutTaskReport(std::string_view message) {
  if (!message.starts_with("Job aborted due to stage failure")) return message;
  const std::size_t place = message.find("): ", message.find("Lost task"));
  if (place == std::string_view::npos) return message;
  message.remove_prefix(place + 3);
  const std::size_t space = message.find(' ');
  const bool has_class = space != std::string_view::npos && message.substr(space).starts_with(" [");
  return has_class ? message.substr(space + 1) : message;
}

std::string JoinedLines(std::string_view text) {
  std::string joined;
  for (const auto piece : std::views::split(text, '\n')) {
    const std::string_view line = TrimBlanks(std::string_view(piece));
    if (!joined.empty() && !line.empty()) joined += ' ';
    joined += line;
  }
  return Printable(joined, kLongestMessage);
}

/// `[ERROR_CLASS] `, or the exception's name for an error that has no class.
std::string LabelFromDetails(const std::string& details) {
  wire::RichStatus status;
  if (!status.ParseFromString(details)) return "";
  for (const wire::Any& detail : status.details()) {
    wire::ErrorInfo info;
    if (!detail.type_url().ends_with("/google.rpc.ErrorInfo") ||
        !info.ParseFromString(detail.value())) {
      continue;
    }
    for (const wire::KeyValue& entry : info.metadata()) {
      if (entry.key() == "errorClass" && !entry.value().starts_with("_LEGACY")) {
        return fmt::format("[{}] ", entry.value());
      }
    }
    return info.reason().substr(info.reason().rfind('.') + 1) + ": ";
  }
  return "";
}

std::string SparksMessage(const RpcFailure& failure) {
  const std::string_view message = WithoutTaskReport(WithoutAppendix(TrimBlanks(failure.message)));
  if (message.starts_with('[')) return std::string(message);
  return LabelFromDetails(failure.details).append(message.empty() ? "no reason given" : message);
}

/// gRPC's account of a failed connection ends with the cause.
std::string_view TransportCause(std::string_view message) {
  constexpr std::string_view kLast = "last error: ";
  const std::size_t last = message.find(kLast);
  if (last == std::string_view::npos) return message;
  message.remove_prefix(last + kLast.size());
  for (const std::string_view noise :
       {"UNKNOWN: ", "UNAVAILABLE: ", "ipv4:", "ipv6:", "Failed to connect to remote host: "}) {
    if (!message.starts_with(noise)) continue;
    message.remove_prefix(noise.ends_with(' ') ? noise.size() : message.find(' ') + 1);
  }
  return message;
}

}  // namespace

bool HasErrorClass(const RpcFailure& failure, std::string_view prefix) {
  return failure.kind == RpcFailure::Kind::kAnswered &&
         failure.message.starts_with(fmt::format("[{}", prefix));
}

Error ExplainFailure(const RpcFailure& failure, const Endpoint& endpoint) {
  const auto line = [&](std::string_view text) {
    return JoinedLines(endpoint.Redact(std::string(text)));
  };
  const auto of_server = [&](std::string_view fault, std::string_view cause, bool retryable) {
    return Error{ErrorKind::kSource,
                 fmt::format("Spark at {} {}{}{}", endpoint.address, fault,
                             cause.empty() ? "" : ": ", line(cause)),
                 retryable};
  };
  switch (failure.kind) {
    case RpcFailure::Kind::kBroken:
      // Waiting will not mend a certificate.
      return of_server(endpoint.tls ? "cannot be reached over TLS" : "cannot be reached",
                       TransportCause(failure.message),
                       !failure.message.contains("certificate verify failed") &&
                           !failure.message.contains("is not in peer certificate"));
    case RpcFailure::Kind::kSilent:
      return of_server("did not answer in time", "", true);
    case RpcFailure::Kind::kDenied:
      return of_server("refused the credentials", WithoutAppendix(failure.message), false);
    case RpcFailure::Kind::kNoMethod:
      return of_server("is not a Spark Connect server of version 3.5 or later", failure.message,
                       false);
    case RpcFailure::Kind::kGarbled:
      return of_server("sent a response that cannot be read", "", false);
    case RpcFailure::Kind::kAnswered:
      break;
  }
  if (HasErrorClass(failure, "INVALID_HANDLE") || HasErrorClass(failure, "INVALID_CURSOR")) {
    return of_server("has lost the session or its result", SparksMessage(failure), true);
  }
  return {ErrorKind::kEvaluation, line(SparksMessage(failure))};
}

}  // namespace fireline::spark
