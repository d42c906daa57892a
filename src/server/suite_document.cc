#include "server/suite_document.h"

#include <cmath>
#include <map>
#include <tuple>

#include "core/from_chars.h"
#include "core/text.h"
#include "expr/token_outline.h"
#include "formats/gx/strict_bounds.h"
#include "formats/gx/suite_parameters.h"
#include "report/json_writer.h"
#include "server/route.h"

// Values are passed on as text, which keeps every digit, and a bare `Infinity`.

namespace fireline::server {
namespace {

using MemberTexts = std::map<std::string, std::string_view>;

/// In the order written; none if the text is no object.
std::vector<std::pair<std::string, std::string_view>> SplitMembers(std::string_view object) {
  std::vector<std::pair<std::string, std::string_view>> members;
  if (!object.starts_with('{')) return members;
  for (const std::string_view member : ItemTexts(object)) {
    std::size_t quote = 1;
    while (member[quote] != '"') quote += member[quote] == '\\' ? 2 : 1;
    members.emplace_back(ParseJson(member.substr(0, quote + 1)).get<std::string>(),
                         TrimBlanks(member.substr(member.find(':', quote) + 1)));
  }
  return members;
}

MemberTexts MembersByName(std::string_view object) {
  MemberTexts members;
  for (auto& [name, value] : SplitMembers(object)) members[name] = value;
  return members;
}

/// So that a suite's layout changes no id.
std::string WithoutLayout(std::string_view json) {
  std::string compact;
  bool quoted = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '"') quoted = !quoted;
    if (json[i] == '\\') compact += json[i++];
    if (quoted || static_cast<unsigned char>(json[i]) > ' ') compact += json[i];
  }
  return compact;
}

/// `now() - timedelta(days=(3))` for `now() - timedelta(days=age)`, since no agent gets the values.
std::string WithNumbersFilled(std::string expression, const gx::Json& parameters) {
  const TokenOutline tokens(Tokenize(expression).value_or({}));
  for (std::size_t at = tokens.size(); at-- > 0;) {
    const gx::Json& value = gx::MemberOf(parameters, tokens[at].text);
    if (tokens.Is(at, Token::Kind::kWord) && value.is_number() && !tokens.Is(at + 1, {"=", "("}))
      expression.replace(tokens[at].offset, tokens[at].length, '(' + gx::Dump(value) + ')');
  }
  return expression;
}

/// A parameter that has no value, or reads the clock, is left for the agent.
std::string WithParameterFilled(std::string_view value, const gx::Json& parameters) {
  const std::optional<std::string> expression =
      value.starts_with('{') ? TextIn(ParseJson(value), "$PARAMETER") : std::nullopt;
  if (expression) {
    const Result<gx::Evaluated> known = gx::EvaluateParameter(*expression, parameters, 0);
    if (known && !known->reads_clock) return gx::Dump(known->value);
    if (known)
      return JsonObject().Text("$PARAMETER", WithNumbersFilled(*expression, parameters)).ToString();
  }
  return WithoutLayout(value);
}

std::string KwargsForAgents(std::string_view kwargs, const gx::Json& parameters) {
  JsonObject filled;
  for (auto [name, value] : SplitMembers(kwargs)) {
    // The agent could not match a result to an entry that names a batch.
    if (name == "batch_id") continue;
    if (name == "condition_parser" && value == R"("great_expectations")")
      value = R"("great_expectations__experimental__")";
    filled.Json(name, WithParameterFilled(value, parameters));
  }
  return filled.ToString();
}

/// Moves each strict bound on a whole number inwards by one, for agents that would ignore the flag.
std::string WithInclusiveBounds(std::string_view kwargs) {
  MemberTexts members = MembersByName(kwargs);
  JsonObject moved;
  for (const auto& [name, value] : SplitMembers(kwargs)) {
    const int step = (name == "min_value" && members["strict_min"] == "true") -
                     (name == "max_value" && members["strict_max"] == "true");
    const std::optional<double> bound = NumberFromChars<double>(value);
    if (step != 0 && bound && std::isfinite(*bound)) {
      moved.Json(name,
                 fmt::format("{:.0f}", step > 0 ? std::floor(*bound) + 1 : std::ceil(*bound) - 1));
    } else if (!name.starts_with("strict_")) {
      moved.Json(name, value);
    }
  }
  return moved.ToString();
}

Refusable<Assertion> AssertionOfEntry(std::string_view entry, const gx::Json& parameters,
                                      const std::string& place) {
  MemberTexts members = MembersByName(entry);
  std::string type;
  std::string_view kwargs = members.contains("kwargs") ? members["kwargs"] : "{}";
  if (members.contains("assertion_info")) {
    const auto info = SplitMembers(members["assertion_info"]);
    if (info.size() != 1)
      return Refuse(400, "{}.assertion_info must be an object with one key, the type", place);
    std::tie(type, kwargs) = info.front();
  } else {
    const Json name = ParseJson(members[members.contains("type") ? "type" : "expectation_type"]);
    if (name.is_string()) type = name.get<std::string>();
  }
  if (type.empty())
    return Refuse(400, "{} needs a type, an expectation_type or an assertion_info", place);
  if (!kwargs.starts_with('{')) return Refuse(400, "the kwargs of {} must be an object", place);
  std::string for_agents = KwargsForAgents(kwargs, parameters);
  if (members.contains("type") && gx::IsNeverStrictBefore1(type))
    for_agents = WithInclusiveBounds(for_agents);
  return Assertion{.type = std::move(type), .kwargs = std::move(for_agents)};
}

}  // namespace

Refusable<std::vector<Assertion>> AssertionsIn(std::string_view document) {
  document = TrimBlanks(document);
  MemberTexts suite = MembersByName(document);
  const std::string_view entries = document.starts_with('[') ? document : suite["expectations"];
  if (!entries.starts_with('[')) return Refuse(400, "a suite needs an array of expectations");
  const char* key =
      suite.contains("suite_parameters") ? "suite_parameters" : "evaluation_parameters";
  const gx::Json parameters = gx::ParseJson(suite[key]).value_or(gx::Json());
  std::vector<Assertion> assertions;
  for (const std::string_view entry : ItemTexts(entries)) {
    assertions.push_back(FIRELINE_TRY(
        AssertionOfEntry(entry, parameters, fmt::format("expectations[{}]", assertions.size()))));
  }
  return assertions;
}

}  // namespace fireline::server
