#include "engines/spark/connect/configuration.h"

#include <string>
#include <utility>

#include "core/error.h"
#include "core/from_chars.h"
#include "engines/spark/settings.h"

namespace fireline::spark {
namespace {

constexpr const char* kCompiledFieldsSetting = "spark.sql.codegen.maxFields";
constexpr int kCompiledFields = 2500;

void AddSetting(wire::ConfigRequest& request, const char* key, const std::string& value) {
  wire::KeyValue& pair = *request.mutable_operation()->mutable_set()->add_pairs();
  pair.set_key(key);
  pair.set_value(value);
}

/// For a request that the run can do without.
std::optional<wire::ConfigResponse> TryToConfigure(Client& client,
                                                   const wire::ConfigRequest& request) {
  wire::ConfigResponse response;
  if (!client.Start("Config", request).Await(response, kTidyingPatience)) return std::nullopt;
  return response;
}

}  // namespace

RpcResult<SessionSettings> ImposeSettings(Client& client) {
  wire::ConfigRequest request;
  AddSetting(request, kAnsiSetting, "false");
  AddSetting(request, kTimeZoneSetting, "UTC");
  AddSetting(request, "spark.sql.parquet.mergeSchema", "true");
  RpcResult<wire::ConfigResponse> set = client.Configure(request);
  if (!set && set.error().kind == RpcFailure::Kind::kAnswered) {
    // Managed services allow few settings, and no expression depends on the last one.
    request.mutable_operation()->mutable_set()->mutable_pairs()->RemoveLast();
    set = client.Configure(request);
  }
  if (!set) return std::unexpected(std::move(set).error());
  return SessionSettings{};
}

RpcResult<SessionSettings> LearnSettings(Client& client) {
  wire::ConfigRequest request;
  request.mutable_operation()->mutable_get()->add_keys(kAnsiSetting);
  request.mutable_operation()->mutable_get()->add_keys(kTimeZoneSetting);
  const wire::ConfigResponse response = FIRELINE_TRY(client.Configure(request));
  SessionSettings settings;
  for (const wire::KeyValue& pair : response.pairs())
    TakeSetting(pair.key(), pair.value(), settings);
  return settings;
}

CompiledFieldsLimit::CompiledFieldsLimit(Client& client) : client_(&client) {
  wire::ConfigRequest request;
  request.mutable_operation()->mutable_get()->add_keys(kCompiledFieldsSetting);
  const auto response = TryToConfigure(client, request);
  if (!response || response->pairs().empty()) return;
  usual_ = NumberFromChars<int>(response->pairs(0).value());
  if (usual_ >= kCompiledFields) usual_.reset();
}

void CompiledFieldsLimit::SetLifted(bool lifted) {
  if (!usual_) return;
  wire::ConfigRequest request;
  AddSetting(request, kCompiledFieldsSetting, std::to_string(lifted ? kCompiledFields : *usual_));
  if (!TryToConfigure(*client_, request)) usual_.reset();
}

}  // namespace fireline::spark
