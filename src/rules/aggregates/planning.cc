#include "rules/aggregates/planning.h"

#include <utility>

namespace fireline {

Result<Recipe<Judgement>> Plan(const AggregateRule& body, const Rule& rule,
                               const RuleContext& context) {
  return std::visit([&](const auto& test) { return aggregates::Plan(test, rule, context); },
                    body.test);
}

std::string Describe(const AggregateRule& body, const Rule& rule) {
  return std::visit([&](const auto& test) { return aggregates::Claim(test, rule); }, body.test);
}

namespace aggregates {

Judgement Judged(bool holds, std::string message, Observation::Facts facts) {
  return {
      .outcome = {.status = holds ? Verdict::kPass : Verdict::kFail, .message = std::move(message)},
      .observation = {std::move(facts)}};
}

Value ArrayOf(std::vector<Value> items) {
  const Type type = Type::Array(items.empty() ? Type() : items.front().type());
  return Value::Nested(std::move(items), type);
}

Value ArrayOf(std::span<const std::string> texts) {
  std::vector<Value> items;
  for (const std::string& text : texts) items.push_back(Value::String(text));
  return ArrayOf(std::move(items));
}

Value ArrayOf(std::span<const double> numbers) {
  std::vector<Value> items;
  for (const double number : numbers) items.push_back(Value::Double(number));
  return ArrayOf(std::move(items));
}

Value StructOf(const Observation::Facts& fields) {
  std::vector<std::string> names;
  std::vector<Value> values;
  for (const auto& [name, value] : fields) {
    names.push_back(name);
    values.push_back(value);
  }
  return NamedValues(names, std::move(values));
}

}  // namespace aggregates
}  // namespace fireline
