#include <algorithm>
#include <ranges>

#include "lineage/plan/resolver.h"

namespace fireline::lineage {
namespace {

class Operator {
 public:
  Operator(const DumpedPlan& plan, std::size_t node, Scope& scope)
      : plan_(plan),
        node_(node),
        scope_(scope),
        rows_(scope.Of(node)),
        kind_(plan.KindOf(node)),
        children_(plan.Parts(node, "children")),
        output_(plan.Parts(node, "output")) {}

  void Apply() {
    // A definition counts only where something refers to it.
    if (kind_ == "WithCTE") children_ = plan_.Parts(node_, "plan");
    if (kind_ == "CTERelationRef") children_ = Definition();
    for (const std::size_t child : children_) {
      scope_.Enter(child);
      rows_.Inherit(scope_.Of(child));
    }
    for (const char* field : {"projectList", "aggregateExpressions", "windowExpressions"})
      DefineAliases(field);
    BearOnRows("condition", kind_.contains("Join") ? Step::kJoin : Step::kFilter);
    BearOnRows("asOfCondition", Step::kJoin);
    BearOnRows("groupingExpressions", Step::kGroupBy);
    if (kind_ == "LateralJoin") BearOnRows("right", Step::kJoin);
    if (kind_ == "Sort") BearOnRows("order", Step::kSort);
    if (kind_.starts_with("Deduplicate")) BearOnRows("keys", Step::kGroupBy);
    if (kind_ == "Distinct" && !children_.empty() && plan_.KindOf(children_[0]) != "Union")
      BearOnRows("output", Step::kGroupBy);
    if (kind_ == "Generate") Generate();
    if (kind_ == "Except") Subtract();
    if (kind_ == "Union" || kind_ == "UnionLoop" || kind_ == "Intersect" ||
        kind_ == "CTERelationRef")
      Stack();
    if (kind_ == "Expand") Expand();
    if (kind_ == "MergeRows") MergeRows();
  }

 private:
  [[nodiscard]] std::vector<std::size_t> Definition() const {
    for (std::size_t other = node_; other-- > 0;) {
      if (plan_.IsPlan(other) && TextAt(plan_[other], "id") == TextAt(plan_[node_], "cteId"))
        return {other};
    }
    return {};
  }

  void DefineAliases(const char* field) {
    for (const std::size_t expression : plan_.Parts(node_, field)) {
      if (plan_.KindOf(expression) != "Alias") continue;
      Origins origins;
      scope_.Trace(expression, Step::kIdentity, origins, rows_);
      scope_.Define(expression, std::move(origins));
    }
  }

  void BearOnRows(const char* field, Step step) {
    for (const std::size_t expression : plan_.Parts(node_, field))
      scope_.Trace(expression, step, rows_.of_rows, rows_);
  }

  void Generate() {
    Origins origins;
    for (const std::size_t generator : plan_.Parts(node_, "generator"))
      scope_.Trace(generator, Step::kTransformation, origins, rows_);
    for (const std::size_t attribute : plan_.Parts(node_, "generatorOutput"))
      scope_.Define(attribute, origins);
  }

  void Subtract() {
    for (const std::size_t child : children_) {
      for (const SharedOrigins& column : scope_.Of(child).columns)
        AddThrough(rows_.of_rows, *column, Step::kFilter);
    }
    if (!children_.empty()) scope_.Enter(children_.front());
  }

  void Stack() {
    std::vector<Origins> columns(output_.size());
    for (const std::size_t child : children_) {
      for (auto&& [column, below] : std::views::zip(columns, scope_.Of(child).columns))
        column.insert_range(*below);
    }
    DefineOutput(std::move(columns));
  }

  /// Each output column is one of several expressions, which come in whole rows.
  void TraceRows(std::span<const std::size_t> expressions, std::vector<Origins>& columns) {
    for (std::size_t i = 0; i < expressions.size() && !columns.empty(); ++i)
      scope_.Trace(expressions[i], Step::kIdentity, columns[i % columns.size()], rows_);
  }

  void Expand() {
    std::vector<Origins> columns(output_.size());
    TraceRows(plan_.Parts(node_, "projections"), columns);
    DefineOutput(std::move(columns));
  }

  void MergeRows() {
    std::vector<Origins> columns(output_.size());
    for (const char* field :
         {"matchedInstructions", "notMatchedInstructions", "notMatchedBySourceInstructions"}) {
      for (const std::size_t instruction : plan_.Parts(node_, field)) {
        const std::vector<std::size_t> args = plan_.Parts(instruction, "args");
        if (args.empty()) continue;
        scope_.Trace(args.front(), Step::kFilter, rows_.of_rows, rows_);
        TraceRows(std::span(args).subspan(1), columns);
      }
    }
    DefineOutput(std::move(columns));
  }

  void DefineOutput(std::vector<Origins> columns) {
    for (auto&& [attribute, origins] : std::views::zip(output_, columns))
      scope_.Define(attribute, std::move(origins));
  }

  const DumpedPlan& plan_;
  std::size_t node_;
  Scope& scope_;
  NodeLineage& rows_;
  std::string kind_;
  std::vector<std::size_t> children_;
  std::vector<std::size_t> output_;
};

}  // namespace

void ApplyOperator(const DumpedPlan& plan, std::size_t node, Scope& scope) {
  Operator(plan, node, scope).Apply();
}

}  // namespace fireline::lineage
