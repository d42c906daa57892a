#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "core/text.h"
#include "rules/judge.h"
#include "rules/selection.h"

namespace fireline {
namespace {

/// A text file declares no widths, so there a type will do if it is of the inferred kind or wider.
bool HasType(const SchemaColumn& column, const Type& declared) {
  if (column.type == declared || column.type.id() == TypeId::kNull) return true;
  if (!column.parsed || column.parsed->has_misfits) return false;
  const Type& cells = column.parsed->type;
  if (cells.IsTemporal()) return declared.IsTemporal() && cells.id() <= declared.id();
  return column.type.IsNumeric() && declared.IsNumeric() &&
         (cells.IsIntegral() || !declared.IsIntegral());
}

/// Any cell of a text file is text. Warehouses keep their integers as decimals without places.
bool IsOfFamily(const SchemaColumn& column, std::string_view family) {
  if (column.type.id() == TypeId::kNull || (column.parsed && family == "text")) return true;
  if (column.parsed && column.parsed->has_misfits) return false;
  const Type& type = column.TypedView();
  return IsOfType(type, family) ||
         (family == "integer" && type.id() == TypeId::kDecimal && type.scale() == 0);
}

std::vector<std::string> SchemaFaults(const SchemaRule& body, const Schema& schema) {
  std::vector<std::string> faults;
  std::vector<std::size_t> found;
  for (const SchemaRule::Column& wanted : body.columns) {
    const std::optional<std::size_t> index = schema.Find(wanted.name);
    const Result<ExprPtr> bound = BindColumnKey(wanted.name, {schema});
    if (!bound) {
      faults.push_back(fmt::format("column {} is missing", Quoted(wanted.name)));
      continue;
    }
    const SchemaColumn column =
        index ? schema.columns[*index] : SchemaColumn{wanted.name, (*bound)->type};
    if (wanted.type && !HasType(column, *wanted.type)) {
      const bool could_pin = column.parsed && wanted.type->id() == TypeId::kString;
      faults.push_back(fmt::format("column {} is {}, not {}{}", Quoted(wanted.name),
                                   column.type.ToString(), wanted.type->ToString(),
                                   could_pin ? " (to read it as text, set --types)" : ""));
    }
    if (!wanted.family.empty() && !IsOfFamily(column, wanted.family)) {
      faults.push_back(fmt::format("column {} is {}, not any {} type", Quoted(wanted.name),
                                   column.type.ToString(), wanted.family));
    }
    for (const ExprPtr& read : ColumnsOf(*bound)) found.push_back(read->column);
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
  return Decided({std::move(outcome)});
}

std::string Describe(const SchemaRule& /*body*/, const Rule& /*rule*/) {
  return "schema is as declared";
}

}  // namespace fireline
