#include "sync/target.h"

#include <charconv>
#include <ranges>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/secrets.h"
#include "query/cells.h"

namespace fireline::sync {
namespace {

bool Unwrap(std::string& type, std::string_view wrapper) {
  if (!type.starts_with(wrapper)) return false;
  type = type.substr(wrapper.size(), type.size() - wrapper.size() - 1);
  return true;
}

}  // namespace

Target::Target(std::string url, std::string driver, std::vector<std::string> name)
    : url_(std::move(url)), driver_(std::move(driver)), name_(std::move(name)) {}

std::string Target::NameSql() const {
  const auto quoted = [](const std::string& part) { return ClickHouseQuoted(part, '`'); };
  return fmt::to_string(fmt::join(std::views::transform(name_, quoted), "."));
}

Result<TargetFacts> Target::Inspect(SqlSession& spark) const {
  TargetFacts facts{.is_old_driver = !driver_.starts_with("com.clickhouse.")};
  const Result<ResultRows> types = Select(spark,
                                          "SELECT name FROM system.data_type_families "
                                          "WHERE name IN ('Bool', 'Date32', 'DateTime64')");
  if (!types && types.error().kind == ErrorKind::kEvaluation) {
    return SourceError("Spark cannot reach ClickHouse at {} with the driver {}: {}",
                       MaskSecretsOf(url_, url_), driver_, types.error().message);
  }
  facts.is_old_server = FIRELINE_TRY(types).size() < 3;

  const auto about_table = [&](const char* selection, const char* table_column) {
    return Select(
        spark, fmt::format("SELECT {} WHERE database = {} AND {} = {}", selection,
                           name_.size() > 1 ? ClickHouseQuoted(name_.front()) : "currentDatabase()",
                           table_column, ClickHouseQuoted(name_.back())));
  };
  const ResultRows tables = FIRELINE_TRY(about_table("engine FROM system.tables", "name"));
  if (tables.empty()) return facts;
  facts.engine = TextOf(tables.front(), 0);
  for (const auto& row : FIRELINE_TRY(about_table("name, type FROM system.columns", "table"))) {
    TargetColumn& column = facts.columns.emplace_back(TextOf(row, 0), TextOf(row, 1));
    Unwrap(column.type, "LowCardinality(");
    column.nullable = Unwrap(column.type, "Nullable(");
  }
  return facts;
}

Result<std::int64_t> Target::CountRows(SqlSession& spark) const {
  // As text, since drivers differ on an unsigned 64-bit number.
  const ResultRows rows =
      FIRELINE_TRY(Select(spark, "SELECT toString(count()) AS n FROM " + NameSql()));
  const std::string text = rows.empty() ? "0" : TextOf(rows.front(), 0);
  std::int64_t count = 0;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return count;
}

Status Target::Execute(SqlSession& spark, const std::string& statement) const {
  // Spark sends a database nothing but queries and inserts, save to prepare for a read.
  FIRELINE_TRY(Select(spark, "SELECT 'done' AS done", statement));
  return {};
}

Status Target::Append(SqlSession& spark, const std::string& query, std::int64_t batch_size) const {
  JdbcOptions options = OptionsFor(NameSql());
  options["batchsize"] = std::to_string(batch_size);
  options["isolationLevel"] = "NONE";
  return spark.AppendOverJdbc(query, options).transform_error([&](Error error) {
    return Masked(std::move(error));
  });
}

JdbcOptions Target::OptionsFor(std::string table) const {
  return {{"url", url_}, {"driver", driver_}, {"dbtable", std::move(table)}};
}

Result<ResultRows> Target::Select(SqlSession& spark, const std::string& query,
                                  const std::string& statement_before) const {
  JdbcOptions options = OptionsFor('(' + query + ')');
  if (!statement_before.empty()) options["sessionInitStatement"] = statement_before;
  return spark.ReadOverJdbc(options).transform_error(
      [&](Error error) { return Masked(std::move(error)); });
}

Error Target::Masked(Error error) const {
  error.message = MaskSecretsOf(url_, error.message);
  return error;
}

}  // namespace fireline::sync
