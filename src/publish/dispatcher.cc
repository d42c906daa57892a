#include "publish/dispatcher.h"

#include <ranges>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "publish/outbox_file.h"

namespace fireline::publish {
namespace {

constexpr std::chrono::seconds kRestAfterFailure(60);

std::unexpected<Error> NotDelivered(const Undelivered& left, const std::string& fate) {
  return std::unexpected(Error{
      ErrorKind::kSource,
      fmt::format("{}; {} {}", left.reason, Counted(std::ssize(left.messages), "message"), fate),
      true});
}

std::string KeptIn(const OutboxFile& file) {
  return fmt::format("kept in {} for 'fireline lineage resend'", file.path().string());
}

}  // namespace

Destination Destination::Of(Format format, const Settings& all) {
  Destination destination{format};
  const std::vector<std::string> prefixes =
      format == Format::kOpenLineage
          ? std::vector<std::string>{"spark.openlineage.transport."}
          : std::vector<std::string>{"emitter", "rest.", "kafka.", "file.", "s3."};
  for (const std::string& prefix : prefixes) {
    for (const auto& [name, value] : all.Below(prefix))
      destination.settings.Set(prefix + name, value);
  }
  return destination;
}

Result<Dispatcher::Route*> Dispatcher::RouteTo(const Destination& destination) {
  if (!routes_.contains(destination))
    routes_.emplace(destination,
                    Route{FIRELINE_TRY(MakeEmitter(destination.format, destination.settings))});
  return &routes_.at(destination);
}

Status Dispatcher::Add(const Destination& destination, std::vector<Json> messages) {
  FIRELINE_TRY(RouteTo(destination))->waiting.append_range(std::views::as_rvalue(messages));
  return {};
}

Status Dispatcher::Flush() {
  Status flushed;
  for (auto& [destination, route] : routes_) {
    if (route.waiting.empty()) continue;
    Status sent = FlushRoute(destination, route);
    if (!sent && !flushed) sent.error().message += "; " + flushed.error().message;
    if (!sent) flushed = sent;
  }
  return flushed;
}

Undelivered Dispatcher::SendBy(Route& route, std::vector<Json> messages) {
  if (std::chrono::steady_clock::now() < route.resting_until)
    return {std::move(messages), route.last_reason};
  Undelivered left = route.emitter->Send(messages);
  if (left.messages.size() == messages.size()) {
    route.resting_until = std::chrono::steady_clock::now() + kRestAfterFailure;
    route.last_reason = left.reason;
  }
  return left;
}

Status Dispatcher::FlushRoute(const Destination& destination, Route& route) {
  OutboxFile file = OutboxFile::New(outbox_);
  const Status kept = file.Write({destination, route.waiting});
  const Undelivered left = SendBy(route, std::exchange(route.waiting, {}));
  if (left.messages.empty()) return file.Remove();
  if (!kept) return NotDelivered(left, "lost: " + kept.error().message);
  FIRELINE_TRY(file.Write({destination, left.messages}));
  return NotDelivered(left, KeptIn(file));
}

Result<std::size_t> Dispatcher::Resend(const std::filesystem::path& path,
                                       const Settings& overrides) {
  OutboxFile file(path);
  if (!file.Claim()) return 0;
  Parcel parcel = FIRELINE_TRY(file.Read());
  Destination& destination = parcel.destination;
  destination.settings.Override(Destination::Of(destination.format, overrides).settings);
  const Undelivered left = SendBy(*FIRELINE_TRY(RouteTo(destination)), parcel.messages);
  if (left.messages.empty()) return file.Remove().transform([&] { return parcel.messages.size(); });
  FIRELINE_TRY(file.Write({destination, left.messages}));
  return NotDelivered(left, KeptIn(file));
}

}  // namespace fireline::publish
