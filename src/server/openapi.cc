#include "server/openapi.h"

#include <ranges>

#include "core/text.h"

namespace fireline::server {
namespace {

constexpr std::string_view kOpenApiFrame = R"json({
  "openapi": "3.1.0",
  "info": {"title": "Fireline", "version": "1",
           "description": "Suites for data quality agents, and the history of their results."},
  "security": [{"bearer": []}, {"basic": []}],
  "paths": {},
  "components": {
    "securitySchemes": {
      "bearer": {"type": "http", "scheme": "bearer"},
      "basic": {"type": "http", "scheme": "basic", "description": "The token is the password."}},
    "responses": {"Refusal": {
      "description": "The request was not carried out.",
      "content": {"application/json": {"schema": {
        "type": "object", "required": ["error", "retryable"],
        "properties": {"error": {"type": "string"}, "retryable": {"type": "boolean"}}}}}}}}
})json";

Json SchemaOfMembers(const Properties& members, bool is_closed) {
  Json schema = Json::object();
  if (members.empty()) return schema;
  schema["type"] = "object";
  for (const Property& member : members) {
    Json own = SchemaOfMembers(member.members, is_closed);
    if (member.kind == Property::Kind::kArray) own = Json::object({{"items", own}});
    const bool is_required = member.need == Property::Need::kRequired;
    if (const std::string_view type = NameOf(member.kind); !type.empty())
      own["type"] = is_required ? Json(type) : Json::array({type, "null"});
    if (!member.description.empty()) own["description"] = member.description;
    schema["properties"][member.name] = std::move(own);
    if (is_required) schema["required"].push_back(member.name);
  }
  if (is_closed) schema["additionalProperties"] = false;
  return schema;
}

Json ParameterOf(const Property& property, std::string_view place) {
  Json parameter = {{"name", property.name},
                    {"in", place},
                    {"required", property.need == Property::Need::kRequired}};
  if (!property.description.empty()) parameter["description"] = property.description;
  parameter["schema"]["type"] = NameOf(property.kind);
  if (property.kind == Property::Kind::kArray) parameter["schema"]["items"]["type"] = "string";
  return parameter;
}

Json OperationOf(const Route& route) {
  Json operation = {{"summary", route.summary}, {"parameters", Json::array()}};
  for (const auto part : std::views::split(route.path, '/')) {
    const std::string_view name(part);
    if (!name.starts_with('{')) continue;
    operation["parameters"].push_back(ParameterOf(
        {.name = name.substr(1, name.size() - 2), .need = Property::Need::kRequired}, "path"));
  }
  for (const Property& each : route.query)
    operation["parameters"].push_back(ParameterOf(each, "query"));
  for (const Property& each : route.headers)
    operation["parameters"].push_back(ParameterOf(each, "header"));
  if (route.is_public) operation["security"] = Json::array();
  if (route.body) {
    operation["requestBody"]["required"] = true;
    operation["requestBody"]["content"]["application/json"]["schema"] =
        SchemaOfMembers(*route.body, !route.allows_unknown);
  }
  for (const int status : route.statuses) {
    Json& response = operation["responses"][std::to_string(status)];
    response["description"] = status == 201 ? "It was created." : "It was done.";
    if (status != 204)
      response["content"][route.answer_type]["schema"] = SchemaOfMembers(route.answer, false);
  }
  operation["responses"]["default"]["$ref"] = "#/components/responses/Refusal";
  return operation;
}

}  // namespace

std::string RenderOpenApi(const Routes& routes) {
  Json document = Json::parse(kOpenApiFrame);
  for (const Route& route : routes)
    document["paths"][route.path][AsciiLower(route.method)] = OperationOf(route);
  return document.dump(2);
}

}  // namespace fireline::server
