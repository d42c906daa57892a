// Parses and binds an expression, prints it for each server, and evaluates it on extreme values.

#include <string>
#include <tuple>

#include "engines/local/eval/evaluator.h"
#include "engines/sql/print/printer.h"
#include "expr/binder.h"
#include "expr/guard.h"
#include "expr/parser.h"
#include "target.h"
#include "testing/spark_answers.h"

namespace fireline {
namespace {

void Print(const ExprPtr& expr, const SessionSettings& settings) {
  const auto name = [](const Expr& column) { return fmt::format("c{}", column.column); };
  const Result<std::string> sql = ExpressionSql(expr, {settings, name});
  if (!sql) return;
  Require(CheckReadOnly("SELECT " + *sql, settings.dialect).has_value(),
          "the guard refuses what was printed: " + *sql);
}

void Evaluate(const ExprPtr& expr, const SparkAnswers& table) {
  Program program;
  const Result<Program::Slot> slot = program.Add(expr);
  if (!slot) return;
  Evaluator evaluator(program, table.requests);
  evaluator.SetBatch(table.sample);
  const Result<const Column*> column = evaluator.Evaluate(*slot);
  if (!column) return;
  Require((*column)->rows == table.sample.rows, "the result has another number of rows");
  for (std::size_t row = 0; row < table.sample.rows; ++row)
    std::ignore = (*column)->At(row).ToString();
}

}  // namespace

void Fuzz(std::string_view input) {
  static const SparkAnswers kTable;
  const Result<ExprPtr> parsed = ParseExpression(input, {{"p", "1"}});
  const Result<ExprPtr> bound = parsed ? Bind(*parsed, {kTable.schema}) : parsed;
  if (!bound) return;
  Print(*bound, {Dialect::kSpark});
  Print(*bound, {Dialect::kSpark, /*ansi=*/true, /*utc=*/false});
  Print(*bound, {Dialect::kTrino});
  Evaluate(*bound, kTable);
}

}  // namespace fireline
