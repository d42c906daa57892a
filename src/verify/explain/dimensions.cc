#include "verify/explain/dimensions.h"

#include <cmath>

#include "core/calendar.h"
#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/printer.h"
#include "expr/parser.h"
#include "metrics/operands.h"

namespace fireline {
namespace {

constexpr std::size_t kMostDimensions = 200;

/// Bare, unless the parser would take it for something else.
std::string PlainName(const std::string& name) {
  const Result<ExprPtr> parsed = ParseExpression(name);
  const bool is_bare = parsed && (*parsed)->path == std::vector{name};
  return is_bare ? name : NameSql(name, Dialect::kSpark);
}

Status AddDimensions(Dimension whole, const BindContext& context, std::vector<Dimension>& all) {
  const Type type = whole.value->type;
  if (type.id() == TypeId::kStruct) {
    for (const Field& field : type.children()) {
      if (all.size() > kMostDimensions) break;
      const Result<ExprPtr> value =
          Bind(Call("[]", {whole.value, Literal(Value::String(field.name))}), context);
      if (!value) continue;  // Two fields have that name.
      FIRELINE_TRY(AddDimensions({whole.name + '.' + field.name,
                                  whole.sql + '.' + PlainName(field.name), whole.column, *value},
                                 context, all));
    }
    return {};
  }
  if (type.IsNumeric()) whole.position = AsDouble(whole.value);
  if (type.IsTemporal()) {
    whole.position =
        FIRELINE_TRY(Bind(Cast(Cast(whole.value, TypeId::kTimestamp), TypeId::kDouble), context));
  }
  if (whole.position || type.id() == TypeId::kString || type.id() == TypeId::kBoolean)
    all.push_back(whole);
  // A nightly job, or a weekend's, fails at no one range of time.
  for (const std::string part : {"dayofweek", "hour"}) {
    if (type.id() != TypeId::kTimestamp && (type.id() != TypeId::kDate || part == "hour")) continue;
    const ExprPtr value = FIRELINE_TRY(Bind(Call(part, {whole.value}), context));
    all.push_back({whole.name, fmt::format("{}({})", part, whole.sql), whole.column, value,
                   part == "hour" ? AsDouble(value) : nullptr});
  }
  return {};
}

}  // namespace

Result<std::vector<Dimension>> DimensionsOf(const JudgedRows& judged,
                                            std::vector<std::string>& notes) {
  const Schema& schema = judged.rows->schema();
  std::vector<Dimension> all;
  for (std::size_t i = 0; i < judged.own_columns && all.size() <= kMostDimensions; ++i) {
    const auto& [name, type, parsed] = schema.columns[i];
    // JSON's dates are strings, which serve as times too.
    const bool is_time = parsed && parsed->type.IsTemporal() && !parsed->has_misfits;
    const ExprPtr value = is_time ? ColumnOf(schema, i, CellView::kTyped) : NaturalView(schema, i);
    FIRELINE_TRY(AddDimensions({name, PlainName(name), i, value}, judged.context(), all));
  }
  if (all.size() > kMostDimensions) {
    all.resize(kMostDimensions);
    notes.push_back(fmt::format("--explain looked at the first {} columns", kMostDimensions));
  }
  if (const ExprPtr& file = judged.rows->origin().file) all.push_back({"_file", "_file", {}, file});
  return all;
}

std::string PlainLiteral(const Value& value) {
  const Type& type = value.type();
  if (type.IsNumeric() && std::isfinite(value.ToDouble()) && type.id() != TypeId::kFloat)
    return value.ToString();
  if (type.id() == TypeId::kTimestamp)
    return fmt::format("TIMESTAMP '{}'", FormatTimestamp(value.integer()));
  // Spark must not see `${` either, but here it is kept from `--param`.
  return ReplaceAll(LiteralSql(value, Dialect::kSpark).value(), R"(\u0024{)", "$${");
}

}  // namespace fireline
