#include "engines/sql/source/json_lines.h"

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

Result<Relation> DescribeObjects(SqlSession& session, const std::string& path) {
  Relation json = FIRELINE_TRY(Relation::Describe(session, FilesSql("json", path)));
  const Relation lines = FIRELINE_TRY(Relation::Describe(session, FilesSql("text", path)));
  LineParsing parsing{
      .keeps = R"(btrim(value, ' \t') NOT IN ('', '[]'))",
      // Spark's parser stops after a line's first value, so within brackets it must meet one.
      .is_malformed = fmt::format("(fireline_object IS NULL OR NOT size(from_json('[' || value || "
                                  "']', 'array<string>', {})) "
                                  "<=> 1)",
                                  kStrictly),
      .fault = "is not one JSON object"};
  std::vector<Field> fields;
  for (const SchemaColumn& column : json.schema.columns) {
    if (column.name == kCorruptColumn || IsFolderColumn(lines, column.name)) continue;
    fields.push_back({column.name, column.type});
    parsing.columns.push_back(
        fmt::format("fireline_object.{0} AS {0}", NameSql(column.name, Dialect::kSpark)));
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
  if (has_corrupt_lines || malformed > 0)
    json = FIRELINE_TRY(Relation::Describe(session, parsing.Rows(lines)));
  if (malformed > 0) {
    json.findings.malformation = {
        malformed,
        Counted(malformed, "line") + " without one JSON object; --quarantine says which"};
  }
  json.origin = origin;
  return json;
}

}  // namespace

Result<Relation> DescribeJsonLines(SqlSession& session, const std::string& path,
                                   const ReadOptions& read) {
  Relation json = FIRELINE_TRY(DescribeObjects(session, path));
  const auto pinned = FIRELINE_TRY(PinnedTypes(json.schema, read));
  std::vector<std::string> null_words;
  for (const std::string& word : read.nulls.value_or({}))
    null_words.push_back(sql_print::TextSql(word, Dialect::kSpark));
  for (std::size_t i = 0; i < pinned.size(); ++i) {
    std::string& cell = json.text_sql[i];
    if (!null_words.empty() && json.schema.columns[i].type.id() == TypeId::kString) {
      cell = fmt::format("(CASE WHEN {0} NOT IN ({1}) THEN {0} END)", cell, CommaList(null_words));
      json.typed_sql[i] = cell;
    }
    if (!pinned[i]) continue;
    cell = fmt::format("CAST({} AS string)", cell);
    TypeCells(json, i, 0, pinned[i]);
  }
  return json;
}

}  // namespace fireline
