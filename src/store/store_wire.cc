#include "store/store_wire.h"

#include <stdexcept>

#include "store/stored_json.h"

namespace fireline {
namespace {

template <class T>
T DecodedOrThrow(Result<T> decoded, const char* what) {
  if (!decoded) throw std::invalid_argument(std::string(what) + " is malformed");
  return *std::move(decoded);
}

template <class Enum>
Enum NamedOnWire(const nlohmann::json& name, Enum last) {
  return DecodedOrThrow(DecodeName(name.get<std::string>(), last), "a status or a severity");
}

}  // namespace

void to_json(nlohmann::json& json, const Value& value) {
  json = nlohmann::json::parse(EncodeStoredValue(value));
}

void from_json(const nlohmann::json& json, Value& value) {
  value = DecodedOrThrow(DecodeStoredValue(json.dump()), "a value");
}

void to_json(nlohmann::json& json, const RuleResult& result) {
  json = nlohmann::json::parse(EncodeResultDetails(result));
  json["id"] = result.id;
  json["name"] = result.name;
  json["severity"] = ToString(result.severity);
  json["status"] = ToString(result.status);
}

void from_json(const nlohmann::json& json, RuleResult& result) {
  result = DecodedOrThrow(DecodeResultDetails(json.dump()), "a result");
  json.at("id").get_to(result.id);
  json.at("name").get_to(result.name);
  result.severity = NamedOnWire(json.at("severity"), Severity::kWarning);
  result.status = NamedOnWire(json.at("status"), Verdict::kSkipped);
}

void to_json(nlohmann::json& json, RunStatus status) { json = ToString(status); }

void from_json(const nlohmann::json& json, RunStatus& status) {
  status = NamedOnWire(json, RunStatus::kError);
}

}  // namespace fireline
