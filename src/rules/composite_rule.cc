#include <algorithm>

#include <fmt/ranges.h>

#include "rules/judge.h"
#include "rules/trace.h"

namespace fireline {
namespace {

/// An error wins even in `any_of`, or a misspelt column would go unnoticed for good.
Verdict CombinedVerdict(bool needs_all, std::span<const RuleResult> parts) {
  const Verdict decisive = needs_all ? Verdict::kFail : Verdict::kPass;
  for (const Verdict verdict : {Verdict::kError, decisive, Verdict::kSkipped}) {
    if (std::ranges::contains(parts, verdict, &RuleResult::status)) return verdict;
  }
  return needs_all ? Verdict::kPass : Verdict::kFail;
}

}  // namespace

std::vector<const Rule*> LeavesOf(const Rule& rule) {
  const auto* composite = std::get_if<CompositeRule>(&rule.body);
  if (composite == nullptr) return {&rule};
  std::vector<const Rule*> leaves;
  for (const Rule& part : composite->parts) leaves.append_range(LeavesOf(part));
  return leaves;
}

std::vector<const RuleResult*> LeavesOf(std::span<const RuleResult> results) {
  std::vector<const RuleResult*> leaves;
  for (const RuleResult& result : results) {
    if (!result.trace) continue;
    if (result.trace->parts.empty()) leaves.push_back(&result);
    leaves.append_range(LeavesOf(result.trace->parts));
  }
  return leaves;
}

Outcome Combine(const CompositeRule& body, std::span<const RuleResult> parts) {
  Outcome outcome{.status = CombinedVerdict(body.needs_all, parts)};
  std::vector<std::string> reasons;
  for (const RuleResult& part : parts) {
    if (part.status != outcome.status) continue;
    reasons.push_back(fmt::format("{}: {}", part.name, part.message));
    if (outcome.examples.empty()) outcome.examples = part.examples;
  }
  outcome.message = fmt::format("{}", fmt::join(reasons, "; "));
  // Parts that differ only in their conditions, as for "below 1 or above 5", have one value.
  const auto measures_the_same = [&](const RuleResult& part) {
    return part.rule == parts[0].rule && part.columns == parts[0].columns &&
           part.value == parts[0].value;
  };
  if (!parts.empty() && std::ranges::all_of(parts, measures_the_same))
    outcome.value = parts[0].value;
  return outcome;
}

std::string Describe(const CompositeRule& body, const Rule& /*rule*/) {
  std::vector<std::string> names;
  names.reserve(body.parts.size());
  for (const Rule& part : body.parts) names.push_back('(' + NameOf(part) + ')');
  return fmt::format("{}", fmt::join(names, body.needs_all ? " and " : " or "));
}

}  // namespace fireline
