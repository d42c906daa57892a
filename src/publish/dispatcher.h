#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "publish/emit/emitter.h"

namespace fireline::publish {

/// Where messages go: a format, and only those settings that its emitter reads.
struct Destination {
  Format format = Format::kDataHub;
  Settings settings;

  static Destination Of(Format format, const Settings& all);
  auto operator<=>(const Destination&) const = default;
};

/// Delivers messages. Each is in the outbox before it is sent, and leaves once it has arrived, so
/// neither a catalogue that is down nor a kill loses one.
class Dispatcher {
 public:
  explicit Dispatcher(std::filesystem::path outbox) : outbox_(std::move(outbox)) {}

  /// Fails on settings that cannot work.
  Status Add(const Destination& destination, std::vector<Json> messages);
  /// The error says how many were not delivered, why, and where they are.
  Status Flush();

  /// Sends a file of the outbox again, with `overrides` for the secrets that it lacks, and gives
  /// how many arrived. One that another process is sending is passed over.
  Result<std::size_t> Resend(const std::filesystem::path& path, const Settings& overrides);

 private:
  struct Route {
    std::unique_ptr<Emitter> emitter;
    std::vector<Json> waiting;
    /// After a failure, messages go straight to the outbox for a while.
    std::chrono::steady_clock::time_point resting_until;
    std::string last_reason;
  };

  Result<Route*> RouteTo(const Destination& destination);
  static Undelivered SendBy(Route& route, std::vector<Json> messages);
  Status FlushRoute(const Destination& destination, Route& route);

  std::filesystem::path outbox_;
  std::map<Destination, Route> routes_;
};

}  // namespace fireline::publish
