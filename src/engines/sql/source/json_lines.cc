#include "engines/sql/source/json_lines.h"

#include <ranges>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/source/cell_types.h"
#include "engines/sql/source/lines.h"
#include "engines/sql/source/sources.h"

namespace fireline {
namespace {

/// Where Spark's own reader puts the lines that it cannot parse.
constexpr std::string_view kCorruptColumn = "_corrupt_record";
constexpr std::string_view kStrictly = "map('allowSingleQuotes', 'false')";

/// Even as text, Spark gives 25000000.0 as 2.5E7.
std::string WithoutExponentSql(const std::string& cell) {
  return fmt::format(
      "if({0} LIKE '%E%' AND {0} NOT LIKE '%E-%', coalesce(string(try_cast({0} AS decimal(38, "
      "6))), {0}), {0})",
      cell);
}

}  // namespace

Result<Relation> DescribeJsonLines(SqlSession& session, const std::string& path,
                                   const ReadOptions& read) {
  Relation json = FIRELINE_TRY(Relation::Describe(session, FilesSql("json", path)));
  if (json.schema.columns.empty()) return json;
  const Relation lines = FIRELINE_TRY(Relation::Describe(session, FilesSql("text", path)));
  LineParsing parsing{
      .keeps = R"(btrim(value, ' \t') NOT IN ('', '[]'))",
      // Spark's parser stops after a line's first value, so within brackets it must meet one.
      .is_malformed = fmt::format("(fireline_object IS NULL OR NOT size(from_json("
                                  "'[' || value || ']', 'array<string>', {})) <=> 1)",
                                  kStrictly),
      .fault = "is not one JSON object"};
  const auto pinned = FIRELINE_TRY(PinnedTypes(json.schema, read));
  const std::vector<std::string> nulls = read.nulls.value_or({});
  std::vector<Field> fields;
  std::vector<std::optional<Type>> own_pins;
  for (const auto& [column, pin] : std::views::zip(json.schema.columns, pinned)) {
    if (column.name == kCorruptColumn || IsFolderColumn(lines, column.name)) continue;
    fields.push_back({column.name, pin ? TypeId::kString : column.type});
    own_pins.push_back(pin);
    const std::string name = NameSql(column.name, Dialect::kSpark);
    std::string cell = "fireline_object." + name;
    if (fields.back().type.id() == TypeId::kString) cell = UnlessNullWordSql(cell, nulls);
    if (pin && pin->IsIntegral() && column.type.IsFloating()) cell = WithoutExponentSql(cell);
    parsing.columns.push_back(fmt::format("{} AS {}", cell, name));
  }
  const bool has_corrupt_lines = json.schema.Find(kCorruptColumn).has_value();
  if (fields.empty() && has_corrupt_lines) return EvaluationError("no line is a JSON object");
  if (fields.empty()) return json;
  // As in Spark's reader, a line may be one object or an array of them.
  const Type objects = Type::Array(Type::Struct(std::move(fields)));
  parsing.parsed = fmt::format(
      "explode_outer(from_json(value, {}, {})) AS fireline_object",
      sql_print::TextSql(TypeSql(objects, Dialect::kSpark), Dialect::kSpark), kStrictly);
  const Relation::Origin origin = parsing.Origin(lines);
  const std::string count = fmt::format("SELECT count({}) FROM {}", origin.fault, origin.from);
  const std::int64_t malformed = FIRELINE_TRY(FetchAll(session, count))[0][0].integer();
  if (has_corrupt_lines || malformed > 0 || !read.types.empty() || !nulls.empty())
    json = FIRELINE_TRY(Relation::Describe(session, parsing.Rows(lines)));
  for (std::size_t i = 0; i < own_pins.size(); ++i) {
    if (own_pins[i]) TypeCells(json, i, 0, own_pins[i]);
  }
  if (malformed > 0) {
    json.findings.malformation = {
        malformed,
        Counted(malformed, "line") + " without one JSON object; --quarantine says which"};
  }
  json.origin = origin;
  return json;
}

}  // namespace fireline
