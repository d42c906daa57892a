#include <cctype>
#include <utility>

#include "core/text.h"
#include "formats/gx/expectation_reader.h"
#include "formats/odcs/quality.h"

namespace fireline::odcs {
namespace {

/// The standard leaves the spelling open, so `great-expectations` will do.
bool IsGreatExpectations(std::string engine) {
  std::erase_if(engine, [](unsigned char c) { return std::isalpha(c) == 0; });
  return EqualsIgnoreCase(engine, "greatExpectations") || EqualsIgnoreCase(engine, "gx");
}

/// The standard's own example has `minValue` for `min_value`.
std::string KwargName(std::string_view written) {
  if (written.contains('_')) return std::string(written);
  std::string name;
  for (const char c : written) {
    if (c >= 'A' && c <= 'Z') name += '_';
    name += c;
  }
  return name == "column_A" || name == "column_B" ? name : AsciiLower(name);
}

/// `{type: …, kwargs: …}`, where 0.18 has `expectation_type`.
Result<Rule> ExpectationRule(const Element& element, const YamlDocument& document,
                             const YamlNode& implementation) {
  const YamlNode* type = Given(implementation, "type");
  if (type == nullptr) type = Given(implementation, "expectation_type");
  const YamlNode* given = Given(implementation, "kwargs");
  YamlNode kwargs = given != nullptr ? *given : YamlNode{YamlNode::Kind::kMap};
  if (type == nullptr || !kwargs.IsMap())
    return EvaluationError("the implementation needs a 'type', and a map of 'kwargs'");
  for (auto& [key, value] : kwargs.entries) key.text = KwargName(key.text);

  const std::string name = AsciiLower(type->text);
  const bool takes_column = name.starts_with("expect_column_") && !name.contains("_pair_");
  if (takes_column && !element.path.names.empty() && Given(kwargs, "column") == nullptr) {
    const auto text = [](std::string_view words) {
      return YamlNode{YamlNode::Kind::kScalar, 0, ReplaceAll(words, "${", "$${"), true};
    };
    kwargs.entries.push_back({text("column"), text(element.path.Key())});
  }
  return ReadExpectation(document, *type, kwargs);
}

}  // namespace

Result<Rule> CustomRule(const QualityEntry& entry) {
  const YamlDocument& contract = entry.element.document;
  if (const std::string engine = TextAt(entry.node, "engine"); !IsGreatExpectations(engine))
    return EvaluationError("Fireline cannot run a custom rule for the engine {}", Quoted(engine));
  const YamlNode* implementation = Given(entry.node, "implementation");
  if (implementation == nullptr)
    return contract.ErrorAt(entry.node, "a rule of type custom needs an 'implementation'");
  if (implementation->IsMap()) return ExpectationRule(entry.element, contract, *implementation);

  // To the standard a block is any text, so a fault in it is not one of the contract.
  const Result<YamlDocument> block = YamlDocument::Parse(
      "the implementation", implementation->text, contract.parameters(), contract.expectations());
  if (!block) return EvaluationError("{}", block.error().message);
  Result<Rule> rule = ExpectationRule(entry.element, *block, block->root());
  if (rule || rule.error().kind == ErrorKind::kEvaluation) return rule;
  return contract.At(*implementation, std::move(rule));
}

}  // namespace fireline::odcs
