#include "query/catalog.h"

#include <utility>

#include <utf8proc.h>

#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"
#include "engines/sql/embedded_query.h"
#include "query/cells.h"

namespace fireline {
namespace {

std::u32string InLowerCase(std::string_view text) {
  std::u32string letters = DecodeUtf8(text);
  for (char32_t& letter : letters) letter = utf8proc_tolower(static_cast<utf8proc_int32_t>(letter));
  return letters;
}

Result<std::vector<std::string>> DatabaseOrDefault(SqlSession& session, std::string_view database) {
  if (!database.empty()) return SplitTableName(database);
  if (session.settings().dialect == Dialect::kTrino) {
    const Value schema = CellOf(FIRELINE_TRY(FetchRow(session, "SELECT current_schema")), 0);
    if (!schema.is_null()) return std::vector{schema.ToString()};
  }
  return std::vector<std::string>{"default"};
}

}  // namespace

Result<CatalogListing> ListDatabases(SqlSession& session) {
  CatalogListing listing{{"database"}};
  for (const auto& row : FIRELINE_TRY(FetchAll(session, "SHOW SCHEMAS"))) {
    listing.rows.push_back({CellOf(row, 0)});
  }
  return listing;
}

Result<CatalogListing> ListTables(SqlSession& session, std::string_view database,
                                  std::string_view like) {
  const Dialect dialect = session.settings().dialect;
  const std::vector<std::string> path = FIRELINE_TRY(DatabaseOrDefault(session, database));
  const std::u32string wanted = InLowerCase(ReplaceAll(like, "%", ""));
  CatalogListing listing{{"database", "table"}};
  for (auto& row :
       FIRELINE_TRY(FetchAll(session, "SHOW TABLES IN " + TableNameSql(path, dialect)))) {
    if (dialect == Dialect::kTrino) row.insert(row.begin(), Value::String(path.back()));
    if (InLowerCase(TextOf(row, 1)).contains(wanted)) {
      listing.rows.push_back({CellOf(row, 0), CellOf(row, 1)});
    }
  }
  return listing;
}

Result<CatalogListing> DescribeTable(SqlSession& session, std::string_view table) {
  const Dialect dialect = session.settings().dialect;
  const bool is_spark = dialect == Dialect::kSpark;
  const std::string name = FIRELINE_TRY(TableNameSql(table, dialect));
  CatalogListing listing{{"col_name", "data_type", "comment"}};
  for (const auto& row :
       FIRELINE_TRY(FetchAll(session, (is_spark ? "DESCRIBE TABLE " : "DESCRIBE ") + name))) {
    listing.rows.push_back(
        {CellOf(row, 0), CellOf(row, 1), is_spark ? CellOf(row, 2) : TrinoComment(row)});
  }
  return listing;
}

}  // namespace fireline
