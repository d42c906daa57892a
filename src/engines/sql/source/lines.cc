#include "engines/sql/source/lines.h"

#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/neighbours.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/source/sources.h"

namespace fireline {
namespace {

/// Where Spark's own reader puts the lines that it cannot parse.
constexpr std::string_view kCorruptColumn = "_corrupt_record";

std::span<const std::string> FolderColumns(const Relation& lines) {
  return std::span(lines.typed_sql).subspan(1);
}

}  // namespace

std::string LineParsing::Rows(const Relation& lines) const {
  return fmt::format("(SELECT {} FROM (SELECT *, {} FROM {} WHERE {}))",
                     CommaList(columns, FolderColumns(lines)), parsed, lines.from, keeps);
}

Relation::Origin LineParsing::Origin(const Relation& lines) const {
  const std::string placed = fmt::format(
      "SELECT *, _metadata.file_path AS fireline_file, _metadata.file_block_start AS "
      "fireline_block, {} FROM {} WHERE {}",
      kReadingPlaceSql, lines.from, keeps);
  const std::string row =
      "CAST(row_number() OVER (PARTITION BY fireline_file ORDER BY fireline_block, fireline_place) "
      "AS bigint) AS fireline_row";
  const std::vector<std::string> added = {
      "fireline_file", "fireline_place", row, "value AS fireline_text",
      fmt::format("CASE WHEN {} THEN '{}' END AS fireline_fault", is_malformed, fault)};
  return {fmt::format("(SELECT {} FROM (SELECT *, {} FROM ({})))",
                      CommaList(columns, FolderColumns(lines), added), parsed, placed),
          "fireline_file",
          "fireline_row",
          "fireline_text",
          "fireline_fault",
          /*has_place=*/true};
}

Result<Relation> DescribeJsonLines(SqlSession& session, const std::string& path) {
  Relation json = FIRELINE_TRY(Relation::Describe(session, FilesSql("json", path)));
  const Relation lines = FIRELINE_TRY(Relation::Describe(session, FilesSql("text", path)));
  LineParsing parsing{
      .keeps = R"(trim(value) NOT IN ('', '[]'))",
      // Spark's parser stops after a line's first value, so within brackets it must meet one.
      .is_malformed =
          "(fireline_object IS NULL OR NOT size(from_json('[' || value || ']', 'array<string>')) "
          "<=> 1)",
      .fault = "is not one JSON object"};
  std::vector<Field> fields;
  const std::size_t own_columns = json.schema.columns.size() - FolderColumns(lines).size();
  for (const SchemaColumn& column : std::span(json.schema.columns).first(own_columns)) {
    if (column.name == kCorruptColumn) continue;
    fields.push_back({column.name, column.type});
    parsing.columns.push_back(
        fmt::format("fireline_object.{0} AS {0}", NameSql(column.name, Dialect::kSpark)));
  }
  const bool has_corrupt_lines = fields.size() < own_columns;
  if (fields.empty() && has_corrupt_lines) return EvaluationError("no line is a JSON object");
  if (fields.empty()) return json;
  // As in Spark's reader, a line may be one object or an array of them.
  const Type objects = Type::Array(Type::Struct(std::move(fields)));
  parsing.parsed =
      fmt::format("explode_outer(from_json(value, {})) AS fireline_object",
                  sql_print::TextSql(TypeSql(objects, Dialect::kSpark), Dialect::kSpark));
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

}  // namespace fireline
