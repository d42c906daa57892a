#include <algorithm>
#include <array>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "expr/parser.h"
#include "rules/aggregates/planning.h"

namespace fireline::aggregates {
namespace {

struct TypeName {
  std::string_view name;
  TypeId first;
  TypeId last = first;

  [[nodiscard]] bool Covers(TypeId id) const { return first <= id && id <= last; }
};

/// Spark's classes, each type's own before any that it shares, and then pandas' and Python's names.
constexpr auto kTypeNames = std::to_array<TypeName>({
    {"NullType", TypeId::kNull},
    {"BooleanType", TypeId::kBoolean},
    {"ByteType", TypeId::kTinyint},
    {"ShortType", TypeId::kSmallint},
    {"IntegerType", TypeId::kInt},
    {"LongType", TypeId::kBigint},
    {"DecimalType", TypeId::kDecimal},
    {"FloatType", TypeId::kFloat},
    {"DoubleType", TypeId::kDouble},
    {"StringType", TypeId::kString},
    {"BinaryType", TypeId::kBinary},
    {"DateType", TypeId::kDate},
    {"TimestampType", TypeId::kTimestamp},
    {"DayTimeIntervalType", TypeId::kInterval},
    {"YearMonthIntervalType", TypeId::kMonthInterval},
    {"ArrayType", TypeId::kArray},
    {"MapType", TypeId::kMap},
    {"StructType", TypeId::kStruct},
    {"TimestampNTZType", TypeId::kTimestamp},
    {"CharType", TypeId::kString},
    {"VarcharType", TypeId::kString},
    {"IntegralType", TypeId::kTinyint, TypeId::kBigint},
    {"FractionalType", TypeId::kDecimal, TypeId::kDouble},
    {"NumericType", TypeId::kTinyint, TypeId::kDouble},
    {"AtomicType", TypeId::kBoolean, TypeId::kMonthInterval},
    {"DataType", TypeId::kNull, TypeId::kStruct},
    {"bool", TypeId::kBoolean},
    {"bool_", TypeId::kBoolean},
    {"int", TypeId::kTinyint, TypeId::kBigint},
    {"int8", TypeId::kTinyint},
    {"int16", TypeId::kSmallint},
    {"int32", TypeId::kInt},
    {"int64", TypeId::kBigint},
    {"int_", TypeId::kBigint},
    // An unsigned column is read as the next wider type.
    {"uint8", TypeId::kSmallint},
    {"uint16", TypeId::kInt},
    {"uint32", TypeId::kBigint},
    {"uint64", TypeId::kDecimal},
    {"float", TypeId::kFloat, TypeId::kDouble},
    {"float32", TypeId::kFloat},
    {"float64", TypeId::kDouble},
    {"float_", TypeId::kDouble},
    {"str", TypeId::kString},
    {"object", TypeId::kString},
    {"object_", TypeId::kString},
    {"O", TypeId::kString},
    {"bytes", TypeId::kBinary},
    {"datetime64", TypeId::kTimestamp},
    {"datetime64[ns]", TypeId::kTimestamp},
    {"timedelta64", TypeId::kInterval},
    {"timedelta64[ns]", TypeId::kInterval},
});

std::optional<TypeName> FindTypeName(std::string_view name) {
  const auto* known = std::ranges::find(kTypeNames, name, &TypeName::name);
  if (known != kTypeNames.end()) return *known;
  const Result<Type> in_sql = ParseType(EqualsIgnoreCase(name, "varchar") ? "string" : name);
  return in_sql ? std::optional(TypeName{name, in_sql->id()}) : std::nullopt;
}

/// A text file declares no widths, so there any width of the right kind will do.
TypeName TypesOf(const ExprPtr& column, bool is_text_file) {
  const Type& type = column->type;
  if (is_text_file && type.IsIntegral()) return *FindTypeName("IntegralType");
  if (is_text_file && type.IsFloating()) return *FindTypeName("FractionalType");
  return {"", type.id()};
}

}  // namespace

Planned Plan(const DeclaredTypeTest& test, const Rule& rule, const RuleContext& context) {
  const ExprPtr column = FIRELINE_TRY(BindColumnKey(rule.columns[0], context.bind));
  const bool is_text_file = ParsedCellsOf(column, context.bind.schema) != nullptr;
  const TypeName actual = TypesOf(column, is_text_file);
  // pandas leaves a text file's dates as strings.
  const bool is_text_too = is_text_file && column->type.IsTemporal();
  bool holds = !test.names;
  bool any_is_known = holds;
  for (const std::string& name : test.names.value_or(std::vector<std::string>{})) {
    const std::optional<TypeName> wanted = FindTypeName(name);
    if (!wanted) continue;
    any_is_known = true;
    holds = holds || wanted->Covers(actual.first) || actual.Covers(wanted->first) ||
            (is_text_too && wanted->first == TypeId::kString);
  }
  if (!any_is_known) {
    return EvaluationError("no known type is among {}; use Spark's names, such as LongType",
                           Quoted(DisplayList(*test.names)));
  }
  const std::string observed(
      std::ranges::find(kTypeNames, column->type.id(), &TypeName::first)->name);
  return Decided(
      Judged(holds, "the column is of " + observed, {{"observed_value", Value::String(observed)}}));
}

std::string Claim(const DeclaredTypeTest& test, const Rule& rule) {
  return "type of " + rule.columns[0] +
         (test.names ? fmt::format(" is {}{}", test.names->size() == 1 ? "" : "one of ",
                                   DisplayList(*test.names))
                     : "");
}

}  // namespace fireline::aggregates
