#include "engines/sql/source/lines.h"

#include <fmt/format.h>

#include "engines/sql/neighbours.h"

namespace fireline {

std::span<const std::string> FolderColumns(const Relation& lines) {
  return std::span(lines.typed_sql).subspan(1);
}

bool IsFolderColumn(const Relation& lines, std::string_view name) {
  return lines.schema.Find(name) > 0;
}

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

}  // namespace fireline
