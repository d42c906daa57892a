#pragma once

#include <functional>
#include <string>
#include <utility>

#include "server/http/listener.h"
#include "server/prometheus.h"
#include "server/route.h"

namespace fireline::server {

/// Admits a request, finds its route, checks it against that, and counts it. It is all the same to
/// the router whether a route refuses or throws: the client gets the reason as JSON.
class Router final : public RequestHandler {
 public:
  using Log = std::function<void(const std::string& line)>;

  /// `log` gets a line for each refusal.
  Router(const Routes& routes, std::string token, Traffic& traffic, Log log)
      : routes_(routes), token_(std::move(token)), traffic_(traffic), log_(std::move(log)) {}

  Response Answer(const Request& request) override;
  Response AnswerUnreadable(const Refusal& refusal) override;

 private:
  const Routes& routes_;
  std::string token_;
  Traffic& traffic_;
  Log log_;
};

}  // namespace fireline::server
