#include "mcp/tools.h"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "fireline/check.h"
#include "mcp/catalog.h"

namespace fireline::mcp {
namespace {

const char* JsonTypeOf(const Parameter& parameter) {
  // In the order of `Parameter::Kind`.
  static constexpr std::array kTypes = {"string", "integer", "boolean", "object"};
  return kTypes.at(std::to_underlying(parameter.kind));
}

Json DescribeTool(const Tool& tool) {
  Json properties = Json::object();
  Json required = Json::array();
  for (const Parameter& parameter : tool.parameters) {
    Json& schema = properties[parameter.name];
    schema = {{"type", JsonTypeOf(parameter)}, {"description", parameter.help}};
    if (parameter.name == "engine") schema["enum"] = Json::array({"server", "local"});
    if (parameter.required) required.push_back(parameter.name);
  }
  return {{"name", tool.name},
          {"description", tool.description},
          {"inputSchema",
           {{"type", "object"},
            {"properties", properties},
            {"required", required},
            {"additionalProperties", false}}},
          {"annotations", {{"readOnlyHint", tool.read_only}}}};
}

Status CheckArguments(const Tool& tool, const Json& arguments) {
  if (!arguments.is_object() && !arguments.is_null())
    return UsageError("the arguments must be an object");
  const std::vector known(std::from_range,
                          std::views::transform(tool.parameters, &Parameter::name));
  for (const auto& [name, value] : arguments.items()) {
    if (!std::ranges::contains(known, name))
      return UsageError("{} takes no {}{}", tool.name, Quoted(name), DidYouMean(name, known));
  }
  for (const Parameter& parameter : tool.parameters) {
    const Json& value = MemberOf(arguments, parameter.name);
    const std::string_view type = value.is_number_unsigned() ? "integer" : value.type_name();
    if (value.is_null() && parameter.required) return UsageError("{} is required", parameter.name);
    if (value.is_number_integer() && value < 0)
      return UsageError("{} must not be negative", parameter.name);
    if (!value.is_null() && type != JsonTypeOf(parameter))
      return UsageError("{} must be of type {}", parameter.name, JsonTypeOf(parameter));
  }
  return {};
}

/// A client names no URL, or it could have the server's credentials sent anywhere.
Result<std::vector<std::string>> EngineFlags(const Tool& tool, const Json& arguments,
                                             const Settings& settings) {
  if (tool.reach == Tool::Reach::kNothing) return {};
  const bool has_server = !settings.server.empty();
  const std::string engine =
      TextIn(arguments, "engine")
          .value_or(has_server || tool.reach == Tool::Reach::kServer ? "server" : "local");
  if (engine != "server" && engine != "local") return UsageError("engine must be server or local");
  if (engine == "server" && !has_server)
    return UsageError("there are only local files: 'fireline mcp' was started without --engine");
  std::vector<std::string> flags = settings.connection_flags;
  flags.push_back("--engine=" + (engine == "local" ? engine : settings.server));
  return flags;
}

std::vector<std::string> FlagsOf(const Parameter& parameter, const Json& value,
                                 const Settings& settings) {
  const auto with = [&](const auto& text) { return fmt::format("{}={}", parameter.flag, text); };
  if (parameter.kind == Parameter::Kind::kRowCount) {
    const std::uint64_t cap = settings.max_rows.value_or(1'000'000'000);
    if (value.is_null() && parameter.name == "examples")
      return {with(std::min<std::uint64_t>(CheckOptions().examples, cap))};
    // For `max_rows`, 0 would mean no cap.
    const bool is_unset = value.is_null() || (value == 0 && parameter.name == "max_rows");
    return {with(is_unset ? cap : std::min(value.get<std::uint64_t>(), cap))};
  }
  // After `--flag=` the parser would take the next word for the value.
  if (value.is_null() || value == false || value == Json("")) return {};
  if (value.is_string()) return {with(value.get<std::string>())};
  if (value.is_boolean()) return {std::string(parameter.flag)};
  std::vector<std::string> flags;
  for (const auto& [key, item] : value.items())
    flags.push_back(with(key + '=' + (item.is_string() ? item.get<std::string>() : item.dump())));
  return flags;
}

}  // namespace

Json DescribeTools() {
  Json tools = Json::array();
  for (const Tool& tool : Tools()) tools.push_back(DescribeTool(tool));
  return {{"tools", tools}};
}

bool IsTool(std::string_view name) { return std::ranges::contains(Tools(), name, &Tool::name); }

Result<ToolCommand> CommandOfCall(std::string_view name, const Json& arguments,
                                  const Settings& settings) {
  const Tool& tool = *std::ranges::find(Tools(), name, &Tool::name);
  FIRELINE_TRY(CheckArguments(tool, arguments));
  ToolCommand command{{tool.command.begin(), tool.command.end()}, TextIn(arguments, "suite")};
  command.args.append_range(FIRELINE_TRY(EngineFlags(tool, arguments, settings)));
  if (name == "check" && command.suite.has_value() == TextIn(arguments, "suite_file").has_value())
    return UsageError("check takes either suite or suite_file");
  if (name.starts_with("history") && settings.store.empty())
    return UsageError("there is no history: 'fireline mcp' was started without --store");
  if (!settings.store.empty() && (name == "check" || name.starts_with("history")))
    command.args.push_back("--store=" + settings.store);

  std::optional<std::string> positional;
  for (const Parameter& parameter : tool.parameters) {
    const Json& value = MemberOf(arguments, parameter.name);
    if (parameter.flag.empty()) {
      positional = TextIn(arguments, parameter.name);
    } else if (parameter.name == "suite") {
      if (command.suite) command.args.push_back(fmt::format("--suite={}", kSuiteFile));
    } else if (parameter.name != "engine") {
      command.args.append_range(FlagsOf(parameter, value, settings));
    }
  }
  if (positional && !positional->empty())
    command.args.insert(command.args.end(), {"--", *positional});
  return command;
}

}  // namespace fireline::mcp
