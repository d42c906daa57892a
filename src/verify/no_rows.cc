#include "verify/no_rows.h"

namespace fireline {
namespace {

void AddVoidColumn(const std::string& name, Schema& schema) {
  if (!schema.Find(name)) schema.columns.push_back({name});
}

void AddNamedColumns(const ExprPtr& expr, Schema& schema) {
  if (expr->kind == Expr::Kind::kName) AddVoidColumn(expr->path.front(), schema);
  for (const ExprPtr& arg : expr->args) AddNamedColumns(arg, schema);
}

}  // namespace

RuleRun JudgeOnNoRows(const Rule& rule, const RuleContext& context) {
  Schema schema;
  for (const Rule* leaf : LeavesOf(rule)) {
    for (const std::string& name : leaf->columns) AddVoidColumn(name, schema);
    for (const std::string& name : leaf->by) AddVoidColumn(name, schema);
    for (const Sql* sql : ExpressionsOf(*leaf)) {
      if (sql->tree) AddNamedColumns(*sql->tree, schema);
    }
  }
  RuleRun run(rule, std::nullopt,
              {{schema, context.bind.now}, context.examples, context.run, context.others});
  while (!run.done()) {
    MeasureSet measures;
    run.Ask(measures);
    run.Receive(Answers(measures.measures().size()));
  }
  return run;
}

}  // namespace fireline
