#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <vector>

#include "agent/config.h"

namespace fireline {
struct HttpRequest;
struct HttpResponse;
}  // namespace fireline

namespace fireline::agent {

struct ServiceOptions {
  std::string url;      ///< What `/config` and `/save-results` are added to.
  std::string token;    ///< Sent as a bearer token, if there is one.
  std::string ca_file;  ///< Certificates to trust in place of the system's.
  std::chrono::milliseconds time_limit = std::chrono::seconds(30);  ///< For each try.
  int retries = 3;
  std::stop_token stop;
};

/// One suite's results on their way to the service. Every try sends the same.
struct Submission {
  std::string key;       ///< A UUID, by which a service knows a second copy.
  std::string run_time;  ///< ISO 8601.
  std::string suite;     ///< For messages.
  std::string body;
};

struct SaveOutcome {
  enum class Kind {
    kSaved,
    kRejected,     ///< The service will never take these results.
    kFailed,       ///< It may take them later, and may take others now.
    kUnavailable,  ///< It takes nothing from us now.
  };

  Kind kind = Kind::kSaved;
  std::string reason;
};

/// The client of a DQ service. Any number of threads may use it at once. No message holds the
/// token.
class Service {
 public:
  static Result<Service> At(ServiceOptions options);

  /// Without a closing slash.
  [[nodiscard]] const std::string& url() const { return options_.url; }
  [[nodiscard]] const std::stop_token& stop() const { return options_.stop; }

  /// The body of the reply, for `ReadConfig`.
  [[nodiscard]] Result<std::string> FetchConfig(const ConfigRequest& request) const;
  [[nodiscard]] SaveOutcome Save(const Submission& submission) const;

 private:
  explicit Service(ServiceOptions options) : options_(std::move(options)) {}

  /// The last try's response, or why it had none.
  [[nodiscard]] Result<HttpResponse> Call(HttpRequest request) const;
  [[nodiscard]] std::string Complaint(const HttpResponse& response) const;

  ServiceOptions options_;
};

}  // namespace fireline::agent
