#include <algorithm>

#include <fmt/ranges.h>

#include "core/text.h"
#include "rules/judge.h"

namespace fireline {
namespace {

/// A text file declares no widths, so there any type of the inferred family will do.
bool HasType(const SchemaColumn& column, const Type& declared) {
  const Type& type = column.type;
  if (type == declared || type.id() == TypeId::kNull) return true;
  if (!column.parsed) return false;
  // Cells such as JSON's dates are strings that all read as the declared type.
  if (column.parsed->type.IsTemporal())
    return !column.parsed->has_misfits && column.parsed->type == declared;
  if (type.IsIntegral()) return declared.IsIntegral();
  return type.IsNumeric() && declared.IsNumeric() && !declared.IsIntegral();
}

std::vector<std::string> SchemaFaults(const SchemaRule& body, const Schema& schema) {
  std::vector<std::string> faults;
  std::vector<std::size_t> found;
  for (const SchemaRule::Column& wanted : body.columns) {
    const std::optional<std::size_t> index = schema.Find(wanted.name);
    if (!index) {
      faults.push_back(fmt::format("column {} is missing", Quoted(wanted.name)));
      continue;
    }
    const SchemaColumn& column = schema.columns[*index];
    if (wanted.type && !HasType(column, *wanted.type)) {
      faults.push_back(fmt::format("column {} is {}, not {}", Quoted(wanted.name),
                                   column.type.ToString(), wanted.type->ToString()));
    }
    found.push_back(*index);
  }
  if (const auto early = std::ranges::is_sorted_until(found);
      body.ordered && early != found.end()) {
    faults.push_back(fmt::format("column {} comes before {}, not after it",
                                 Quoted(schema.columns[*early].name),
                                 Quoted(schema.columns[*std::prev(early)].name)));
  }
  for (std::size_t i = 0; i < schema.columns.size() && !body.allow_extra; ++i) {
    if (std::ranges::contains(found, i)) continue;
    faults.push_back(fmt::format("column {} is not declared", Quoted(schema.columns[i].name)));
  }
  return faults;
}

}  // namespace

Result<Recipe<Judgement>> Plan(const SchemaRule& body, const Rule& /*rule*/,
                               const RuleContext& context) {
  const std::vector<std::string> faults = SchemaFaults(body, context.bind.schema);
  Outcome outcome{.message = Counted(std::ssize(body.columns), "column") + " as declared"};
  if (!faults.empty()) {
    outcome = {.status = Verdict::kFail, .message = fmt::format("{}", fmt::join(faults, "; "))};
  }
  return Recipe<Judgement>{{}, [outcome](const States&) { return Judgement{outcome}; }};
}

std::string Describe(const SchemaRule& /*body*/, const Rule& /*rule*/) {
  return "schema is as declared";
}

}  // namespace fireline
