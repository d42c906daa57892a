#include "engines/sql/print/printer.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/simplify.h"
#include "engines/sql/print/spellings.h"
#include "expr/typing/coercion.h"

namespace fireline {
namespace sql_print {
namespace {

constexpr std::size_t kMaxSqlBytes = 50'000'000;

using Vocabulary = std::map<std::string_view, const Spelling*>;

Vocabulary VocabularyOf(std::initializer_list<std::span<const Spelling>> families) {
  Vocabulary vocabulary;
  for (const std::span<const Spelling> family : families) {
    for (const Spelling& spelling : family) vocabulary[spelling.name] = &spelling;
  }
  return vocabulary;
}

const Spelling* FindSpelling(std::string_view function, Dialect dialect) {
  static const Vocabulary spark = VocabularyOf(
      {LogicSpellings(), CellTestSpellings(), PythonTestSpellings(), SparkSpellings()});
  static const Vocabulary trino = VocabularyOf(
      {LogicSpellings(), CellTestSpellings(), PythonTestSpellings(), TrinoNumberSpellings(),
       TrinoTextSpellings(), TrinoTimeSpellings(), TrinoCollectionSpellings()});
  const Vocabulary& vocabulary = dialect == Dialect::kSpark ? spark : trino;
  const auto found = vocabulary.find(function);
  return found == vocabulary.end() ? nullptr : found->second;
}

Result<Sql> WriteCall(const CallWriter& writer) {
  const Expr& call = writer.call;
  if (call.unchecked && !writer.OnSpark()) return writer.Refuse();
  if (writer.OnSpark() && !writer.settings.utc && DependsOnZone(call)) {
    return writer.Refuse("on these times unless the session's time zone is UTC");
  }
  const Spelling* spelling = FindSpelling(call.name, writer.settings.dialect);
  // The binder makes up these names, so in a user's own call they mean whatever Spark says.
  const bool is_namesake = call.unchecked && (call.name == "." || call.name.starts_with("array_"));
  if (spelling == nullptr || is_namesake) {
    if (!writer.OnSpark()) return writer.Refuse();
    return writer.Invoke(call.unchecked ? NameSql(call.name, Dialect::kSpark) : call.name);
  }
  if (const auto* form = std::get_if<std::string_view>(&spelling->how)) return writer.Fill(*form);
  if (const auto* wide = std::get_if<BigintForm>(&spelling->how)) {
    return writer.Retyped(writer.Fill(wide->form));
  }
  return std::get<Writer>(spelling->how)(writer);
}

Result<Sql> WriteLeaf(const Expr& leaf, const PrintContext& context) {
  if (leaf.kind == Expr::Kind::kColumn) return Sql{context.column(leaf)};
  const Dialect dialect = context.settings.dialect;
  return Sql{.text = FIRELINE_TRY(LiteralSql(leaf.literal, dialect)),
             .comparable = BareNumberSql(leaf.literal, dialect).value_or("")};
}

/// Trino's intervals stop at milliseconds, so inside an expression ours are numbers: of
/// microseconds, or of months.
Result<Sql> WriteIntervalAsNumber(const Expr& leaf, const PrintContext& context) {
  if (leaf.kind == Expr::Kind::kLiteral && !leaf.type.IsNested()) {
    const Value& interval = leaf.literal;
    return WriteLeaf(*Literal(interval.is_null() ? Value::Null(TypeId::kBigint)
                                                 : Value::Integer(interval.integer())),
                     context);
  }
  if (leaf.type.id() == TypeId::kInterval) {
    return Sql{fmt::format("(to_milliseconds({}) * 1000)", context.column(leaf))};
  }
  if (leaf.type.id() == TypeId::kMonthInterval) {
    return Sql{fmt::format("date_diff('month', DATE '1970-01-01', DATE '1970-01-01' + {})",
                           context.column(leaf))};
  }
  return EvaluationError("Trino cannot compute with values of type {}", leaf.type.ToString());
}

Result<Sql> WriteTree(const Expr& expr, const PrintContext& context) {
  if (expr.kind != Expr::Kind::kCall) {
    const bool as_number =
        context.settings.dialect == Dialect::kTrino && Holds(expr.type, IsInterval);
    return as_number ? WriteIntervalAsNumber(expr, context) : WriteLeaf(expr, context);
  }
  CallWriter writer{expr, {}, context.settings};
  for (const ExprPtr& arg : expr.args) {
    writer.args.push_back(FIRELINE_TRY(WriteTree(*arg, context)));
  }
  Sql sql = FIRELINE_TRY(WriteCall(writer));
  if (sql.text.size() <= kMaxSqlBytes) return sql;
  return EvaluationError("the expression needs more than {} bytes of SQL",
                         WithCommas(kMaxSqlBytes));
}

}  // namespace
}  // namespace sql_print

Result<std::string> ExpressionSql(const ExprPtr& expr, const PrintContext& context) {
  using namespace sql_print;
  const ExprPtr simple = FIRELINE_TRY(Simplify(expr));
  if (simple->kind != Expr::Kind::kCall) return FIRELINE_TRY(WriteLeaf(*simple, context)).text;
  if (context.settings.dialect == Dialect::kTrino && Holds(simple->type, IsInterval)) {
    return EvaluationError("Trino can compare a computed interval, but cannot return one");
  }
  return FIRELINE_TRY(WriteTree(*simple, context)).AsOperand();
}

}  // namespace fireline
