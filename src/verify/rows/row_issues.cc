#include "verify/rows/row_issues.h"

#include <set>
#include <utility>

#include "core/error.h"
#include "expr/logic.h"
#include "expr/typing/coercion.h"
#include "records/issue.h"
#include "rules/trace.h"
#include "verify/rows/misfit_issues.h"

namespace fireline {
namespace {

constexpr std::size_t kMostDetailCells = 12;
constexpr int kLongestDetailCell = 200;

ExprPtr TextLiteral(std::string text) { return Literal(Value::String(std::move(text))); }
ExprPtr IntLiteral(std::int64_t number) { return Literal(Value::Integer(number, TypeId::kInt)); }

/// `qty = -1, shop = null`
Result<ExprPtr> CellsAsDetails(const RowFault& fault, const BindContext& context) {
  std::vector<ExprPtr> parts;
  for (const auto& [name, cell] : fault.cells) {
    const bool is_text =
        !cell->type.IsNested() && cell->type.id() != TypeId::kBinary && !IsInterval(cell->type);
    if (!is_text || parts.size() == 2 * kMostDetailCells) continue;
    const ExprPtr text = Cast(cell, TypeId::kString);
    parts.push_back(TextLiteral(fmt::format("{}{} = ", parts.empty() ? "" : ", ", name)));
    parts.push_back(
        Call("coalesce", {Call("substring", {text, IntLiteral(1), IntLiteral(kLongestDetailCell)}),
                          TextLiteral("null")}));
  }
  if (parts.empty()) return Literal(Value::Null(TypeId::kString));
  return Bind(Call("concat", std::move(parts)), context);
}

RowIssue IssueOfResult(const RuleResult& result, ExprPtr fails, ExprPtr reason, ExprPtr details) {
  const bool is_named = result.trace && !result.trace->rule.name.empty();
  return {result.id, result.name,      result.rule,       result.severity,
          is_named,  std::move(fails), std::move(reason), std::move(details)};
}

Result<RowIssue> MalformationIssue(const RuleResult& result, const JudgedRows& judged) {
  const RowOrigin& origin = judged.rows->origin();
  std::vector<ExprPtr> place = {origin.file};
  if (origin.line)
    place = {TextLiteral("line "), Cast(origin.line, TypeId::kString), TextLiteral(" of "),
             origin.file};
  const ExprPtr reason = Call("concat", {TextLiteral("the line "), origin.fault});
  RowIssue issue =
      IssueOfResult(result, IsNotNull(origin.fault), FIRELINE_TRY(Bind(reason, judged.context())),
                    FIRELINE_TRY(Bind(Call("concat", place), judged.context())));
  issue.feature = records::feature::kCorrupt;
  return issue;
}

/// Null on every row, but of the type of a list of such items.
Shape ListOf(std::string name, std::vector<Shape> items, const Type& type) {
  if (items.empty()) return {std::move(name), Literal(Value::Null(type))};
  return {.name = std::move(name), .kind = Shape::Kind::kList, .children = std::move(items)};
}

/// Five digits from each rule's own id, so that they too stay the same from run to run.
class IssueIds {
 public:
  std::int32_t Next(const RowIssue& issue) {
    constexpr std::uint32_t kFirst = 10'000;
    constexpr std::uint32_t kCount = 90'000;
    std::uint32_t id = kFirst + (std::stoul(issue.id, nullptr, 16) % kCount);
    while (!taken_.insert(id).second) ++id;
    return static_cast<std::int32_t>(id);
  }

 private:
  std::set<std::uint32_t> taken_;
};

}  // namespace

Result<std::vector<RowIssue>> IssuesOf(const JudgedRows& judged, const Report& report) {
  std::vector<RowIssue> issues;
  for (const RowFault& fault : judged.faults) {
    issues.push_back(IssueOfResult(*fault.result, fault.fails, TextLiteral(fault.reason),
                                   FIRELINE_TRY(CellsAsDetails(fault, judged.context()))));
  }
  for (const RuleResult& result : report.results) {
    if (!result.trace && judged.rows->origin().fault)
      issues.push_back(FIRELINE_TRY(MalformationIssue(result, judged)));
  }
  issues.append_range(MisfitIssues(judged, report, HasIssue(issues, Severity::kError)));
  return issues;
}

ExprPtr HasIssue(const std::vector<RowIssue>& issues, Severity severity) {
  std::vector<ExprPtr> tests;
  for (const RowIssue& issue : issues) {
    if (issue.severity == severity) tests.push_back(issue.fails);
  }
  return AnyOf(tests);
}

Shape QuarantineIssues(const std::vector<RowIssue>& issues) {
  std::vector<Shape> items;
  for (const RowIssue& issue : issues) {
    if (issue.severity != Severity::kError) continue;
    items.push_back({.kind = Shape::Kind::kStruct,
                     .children = {{"id", TextLiteral(issue.id)},
                                  {"name", TextLiteral(issue.name)},
                                  {"rule", TextLiteral(issue.rule)},
                                  {"message", issue.reason},
                                  {"details", issue.details}},
                     .when = issue.fails});
  }
  std::vector<Field> fields;
  for (const char* name : {"id", "name", "rule", "message", "details"})
    fields.push_back({name, TypeId::kString});
  return ListOf("_issues", std::move(items), Type::Array(Type::Struct(std::move(fields))));
}

Result<Shape> RecordFeatures(const std::vector<RowIssue>& issues, const BindContext& context) {
  const auto bit = [](const ExprPtr& is_set, std::int32_t value) {
    return Call("if", {is_set, IntLiteral(value), IntLiteral(0)});
  };
  ExprPtr features =
      Call("|", {bit(HasIssue(issues, Severity::kError), records::feature::kError),
                 bit(HasIssue(issues, Severity::kWarning), records::feature::kWarning)});
  for (const RowIssue& issue : issues) {
    if (issue.feature != 0) features = Call("|", {features, bit(issue.fails, issue.feature)});
  }
  return Shape{
      .name = "features", .value = FIRELINE_TRY(Bind(features, context)), .required = true};
}

Result<Shape> RecordIssues(const std::vector<RowIssue>& issues, const BindContext& context) {
  using records::Category;
  std::vector<Shape> items;
  IssueIds ids;
  for (const RowIssue& issue : issues) {
    const Category category =
        issue.severity == Severity::kError ? Category::kError : Category::kWarning;
    const std::int32_t id = ids.Next(issue);
    std::string opening = records::PrefixOf(category, id);
    if (issue.is_named) opening += issue.name + ": ";
    const ExprPtr message =
        FIRELINE_TRY(Bind(Call("concat", {TextLiteral(opening), issue.reason}), context));
    items.push_back({.kind = Shape::Kind::kStruct,
                     .children = {{"category", IntLiteral(std::to_underlying(category))},
                                  {"message", message},
                                  {"causes", Literal(Value::Null(records::CausesType()))},
                                  {"id", IntLiteral(id)},
                                  {"details", issue.details}},
                     .when = issue.fails});
  }
  return ListOf("issues", std::move(items), records::IssuesType());
}

}  // namespace fireline
