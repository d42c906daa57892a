#include "engines/local/duckdb/query_rewrite.h"

#include "core/error.h"
#include "engines/local/duckdb/connection.h"

namespace fireline {
namespace {

std::string DuckDbLiteral(const Value& value) {
  switch (value.type().id()) {
    case TypeId::kString:
      return QuoteDuckDbString(value.string());
    case TypeId::kTimestamp:
      return fmt::format("make_timestamp({})", value.integer());
    case TypeId::kDate:
      return fmt::format("make_date({})", value.integer());
    default:
      return value.ToString();
  }
}

}  // namespace

Result<std::string> RewriteForDuckDb(std::string_view sql, const QueryOptions* options) {
  Result<std::string> query =
      RespellQuery(sql, {.from = Lexicon::kSpark,
                         .to = Lexicon::kDuckDb,
                         .parameters = options != nullptr ? &options->parameters : nullptr,
                         .now = options != nullptr ? options->now : 0,
                         .name = QuoteDuckDbName,
                         .literal = DuckDbLiteral});
  if (!query && query.error().kind == ErrorKind::kRefused) {
    query.error().message.insert(0, "custom SQL: ");
  }
  return query;
}

}  // namespace fireline
