#include "engines/sql/rows/sql_rows.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/rows/cluster_folder.h"

namespace fireline {
namespace {

Result<std::string> ShapeSql(const Shape& shape, const Relation& relation) {
  std::vector<std::string> parts;
  for (const Shape& child : shape.children) {
    if (shape.kind == Shape::Kind::kStruct)
      parts.push_back(sql_print::TextSql(child.name, Dialect::kSpark));
    parts.push_back(FIRELINE_TRY(ShapeSql(child, relation)));
  }
  std::string sql;
  if (shape.kind == Shape::Kind::kStruct) {
    sql = fmt::format("named_struct({})", CommaList(parts));
  } else if (shape.kind == Shape::Kind::kList) {
    sql = fmt::format(
        "transform(array(filter(array({}), item -> item IS NOT NULL)), items -> CASE WHEN "
        "size(items) > 0 THEN items END)[0]",
        CommaList(parts));
  } else if (shape.value->kind == Expr::Kind::kColumn &&
             !relation.schema.columns[shape.value->column].parsed) {
    sql = NameSql(shape.value->name, Dialect::kSpark);
  } else {
    sql = FIRELINE_TRY(relation.Sql(shape.value));
  }
  if (!shape.when) return sql;
  return fmt::format("CASE WHEN {} THEN {} END", FIRELINE_TRY(relation.Sql(shape.when)), sql);
}

/// The part of a value that a path names, for each element of the arrays on the way.
std::string PartSql(const std::string& sql, const Type& type, std::span<const std::string> path) {
  if (path.empty()) return sql;
  if (type.id() == TypeId::kArray) {
    const std::string element = fmt::format("element{}", path.size());
    return fmt::format("transform({}, {} -> {})", sql, element,
                       PartSql(element, type.children().front().type, path));
  }
  const auto field = std::ranges::find_if(type.children(), [&](const Field& child) {
    return EqualsIgnoreCase(child.name, path.front());
  });
  if (field == type.children().end()) return "TRUE";
  return PartSql(sql + '.' + NameSql(field->name, Dialect::kSpark), field->type, path.subspan(1));
}

class SqlRows final : public MarkedRows {
 public:
  SqlRows(SqlSession& session, MarkedRelation marked, SqlOptions options)
      : session_(session),
        relation_(std::move(marked.relation)),
        origin_(std::move(marked.origin)),
        measured_(MakeSqlDataset(session, relation_, std::move(options))) {}

  [[nodiscard]] const Schema& schema() const override { return relation_.schema; }
  [[nodiscard]] const RowOrigin& origin() const override { return origin_; }

  Result<Answers> Ask(std::span<const Measure> measures) override {
    return measured_->Ask(measures, nullptr);
  }

  Status Read(const RowQuery& query, const RowSink& sink) override {
    const std::vector<std::string> columns = FIRELINE_TRY(relation_.Sql(query.columns));
    const std::string from = FIRELINE_TRY(relation_.FromWhere(query.filter));
    const auto ignore_columns = [](std::span<const ResultColumn>) { return Status{}; };
    if (query.alike.empty() || !relation_.IsSpark()) {
      const std::string limit = query.limit ? fmt::format(" LIMIT {}", *query.limit) : "";
      return session_.Run(
          fmt::format("SELECT {} {}{}", CommaList(WithNumberedNames(columns, "c")), from, limit),
          {ignore_columns, [&](std::span<const Value> row) { return sink(row, 1); }});
    }
    std::vector<std::string> keys;
    for (const auto& [column, path] : query.alike)
      keys.push_back(PartSql(columns[column], query.columns[column]->type, path));
    return session_.Run(
        fmt::format("SELECT first(whole), count(*) FROM (SELECT struct({}) AS whole, struct({}) AS "
                    "kind {}) GROUP BY kind",
                    CommaList(WithNumberedNames(columns, "c")),
                    CommaList(WithNumberedNames(keys, "k")), from),
        {ignore_columns,
         [&](std::span<const Value> row) { return sink(row[0].items(), row[1].integer()); }});
  }

  Result<std::vector<std::int64_t>> Write(std::span<const RowOutput> outputs,
                                          bool overwrite) override {
    // Every query is analysed before the first one writes.
    std::vector<std::string> queries;
    for (const RowOutput& output : outputs) {
      std::vector<std::string> columns;
      for (const Shape& column : output.columns) {
        columns.push_back(fmt::format("{} AS {}", FIRELINE_TRY(ShapeSql(column, relation_)),
                                      NameSql(column.name, Dialect::kSpark)));
      }
      queries.push_back(fmt::format("SELECT {} {}", CommaList(columns),
                                    FIRELINE_TRY(relation_.FromWhere(output.filter))));
      FIRELINE_TRY(session_.Describe(queries.back()));
      // Now with the sources that the marks join.
      FIRELINE_TRY(CheckClusterFolder(session_, "SELECT * FROM " + relation_.from, output.folder,
                                      overwrite));
    }
    std::vector<std::int64_t> written;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      written.push_back(
          FIRELINE_TRY(WriteClusterFolder(session_, queries[i], outputs[i].folder, overwrite)));
    }
    return written;
  }

 private:
  SqlSession& session_;
  Relation relation_;
  RowOrigin origin_;
  std::unique_ptr<Dataset> measured_;
};

}  // namespace

std::unique_ptr<MarkedRows> MakeSqlRows(SqlSession& session, MarkedRelation marked,
                                        SqlOptions options) {
  return std::make_unique<SqlRows>(session, std::move(marked), std::move(options));
}

}  // namespace fireline
