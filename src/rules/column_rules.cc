#include <algorithm>
#include <utility>

#include "core/display.h"
#include "core/error.h"
#include "core/regex.h"
#include "core/text.h"
#include "rules/judge.h"

namespace fireline {
namespace {

/// A text file's column without values has no type, and so differs from none.
bool TypesAgree(const Type& own, const Type& other) {
  return own == other || own.id() == TypeId::kNull || other.id() == TypeId::kNull;
}

}  // namespace

Result<Recipe<Judgement>> Plan(const SchemaMatchRule& body, const Rule& rule,
                               const RuleContext& context) {
  const std::string name = ShortNameOf(body.other);
  if (context.others == nullptr) return EvaluationError("{} cannot be opened here", name);
  const Schema other = FIRELINE_TRY(context.others->SchemaOf(body.other));
  const Schema& own = context.bind.schema;

  std::vector<std::string> faults;
  for (const SchemaColumn& column : own.columns) {
    const auto theirs = other.Find(column.name);
    if (!theirs) {
      faults.push_back(fmt::format("{} is not in {}", Quoted(column.name), name));
    } else if (const Type& type = other.columns[*theirs].type; !TypesAgree(column.type, type)) {
      faults.push_back(fmt::format("{} is {}, but {} in {}", Quoted(column.name),
                                   column.type.ToString(), type.ToString(), name));
    }
  }
  const std::int64_t matching = std::ssize(own.columns) - std::ssize(faults);
  for (const SchemaColumn& column : other.columns) {
    if (!own.Find(column.name))
      faults.push_back(fmt::format("{} is only in {}", Quoted(column.name), name));
  }
  const std::int64_t columns = std::max(std::ssize(own.columns), std::ssize(other.columns));
  Outcome outcome{.value = Reading::OfShare(matching, columns).value,
                  .message = fmt::format("{} of {} match", matching, Counted(columns, "column"))};
  if (!outcome.value || !AllHold(outcome.value->floating(), body.conditions)) {
    outcome.status = Verdict::kFail;
    outcome.message += fmt::format(" (the share must be {})", StateConditions(body.conditions));
  }
  if (!faults.empty()) outcome.message += ": " + DisplayList(faults, 12);
  return Decided(WithMetric(std::move(outcome), MetricOf(body, rule)));
}

Result<Recipe<Judgement>> Plan(const ColumnNamesRule& body, const Rule& rule,
                               const RuleContext& context) {
  const Regex regex = FIRELINE_TRY(Regex::Compile(body.pattern.regex));
  const std::vector<SchemaColumn>& columns = context.bind.schema.columns;
  std::vector<std::string> misses;
  for (const SchemaColumn& column : columns) {
    if (!FIRELINE_TRY(regex.Find(column.name))) misses.push_back(Quoted(column.name));
  }
  Outcome outcome{
      .value =
          Reading::OfShare(std::ssize(columns) - std::ssize(misses), std::ssize(columns)).value,
      .message = Counted(std::ssize(columns), "name") + " checked, and none fails"};
  if (!misses.empty()) {
    outcome.status = Verdict::kFail;
    outcome.message = "names that do not match: " + DisplayList(misses, 12);
  }
  return Decided(WithMetric(std::move(outcome), MetricOf(body, rule)));
}

std::string Describe(const SchemaMatchRule& body, const Rule& /*rule*/) {
  return "schema matches that of " + ShortNameOf(body.other);
}

std::string Describe(const ColumnNamesRule& body, const Rule& /*rule*/) {
  return "column names match " + Printable(body.pattern.regex, 80);
}

Metric MetricOf(const SchemaMatchRule& body, const Rule& /*rule*/) {
  return {"Dataset", ShortNameOf(body.other), "SchemaMatch"};
}

Metric MetricOf(const ColumnNamesRule& body, const Rule& /*rule*/) {
  Metric metric = MetricAbout({}, "ColumnNamesPatternMatchRatio");
  metric.variant = body.pattern.regex;
  return metric;
}

}  // namespace fireline
