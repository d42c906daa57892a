#include "engines/sql/rows/marked_relation.h"

#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "engines/sql/key_sets.h"
#include "engines/sql/neighbours.h"
#include "engines/sql/print/printer.h"
#include "expr/logic.h"

namespace fireline {
namespace {

/// What the server can tell of a table's files, from columns that `*` leaves out.
Result<Relation::Origin> FindOrigin(SqlSession& session, const Relation& relation) {
  if (relation.origin) return *relation.origin;
  const std::string& from = relation.from;
  if (from.starts_with('(')) return Relation::Origin{from};
  const std::string file = relation.IsSpark() ? "_metadata.file_path" : R"("$path")";
  std::vector<Relation::Origin> guesses;
  if (relation.IsSpark()) guesses.emplace_back(from, file, "_metadata.row_index + 1");
  guesses.emplace_back(from, file);
  for (const Relation::Origin& guess : guesses) {
    const auto described = session.Describe(fmt::format("SELECT {}, {} FROM {}", guess.file,
                                                        guess.row.empty() ? "0" : guess.row, from));
    if (described) return guess;
    if (described.error().kind != ErrorKind::kEvaluation) return std::unexpected(described.error());
  }
  return Relation::Origin{from};
}

/// Null matches null, and NaN matches NaN. Trino joins on that alone by comparing every pair, so it
/// also gets an equality to hash.
Result<std::string> KeysMatch(const std::string& own, const std::string& other, const Type& type,
                              const Relation& relation) {
  std::string match = fmt::format("{} IS NOT DISTINCT FROM {}", own, other);
  if (relation.IsSpark() || type.IsFloating() || type.id() == TypeId::kNull) return match;
  Value filler = Value::Integer(0, type);
  if (type.id() == TypeId::kBoolean) filler = Value::Boolean(false);
  if (type.id() == TypeId::kDecimal) filler = Value::Decimal(0, type);
  if (type.id() == TypeId::kString || type.id() == TypeId::kBinary)
    filler = Value::String("", type);
  return fmt::format("coalesce({1}, {0}) = coalesce({2}, {0}) AND {3}",
                     FIRELINE_TRY(LiteralSql(filler, Dialect::kTrino)), own, other, match);
}

/// What the marks need added to the rows.
struct MarkInputs {
  std::vector<std::string> windows;
  std::string joins;
};

Result<std::string> MarkSql(Measure mark, const std::string& alias, const Relation& relation,
                            KnownKeys& known_keys, MarkInputs& inputs) {
  const bool is_of_order = mark.kind == Measure::Kind::kNeighbours;
  if (is_of_order) mark.filter = And(mark.filter, IsNotNull(mark.args[0]));
  std::string filter =
      mark.filter ? fmt::format("coalesce({}, FALSE)", FIRELINE_TRY(relation.Sql(mark.filter)))
                  : "TRUE";
  if (mark.kind == Measure::Kind::kCount) return filter;
  if (is_of_order) {
    const auto sql = FIRELINE_TRY(NeighbourSql::Of(mark, relation, alias + "_previous", filter));
    inputs.windows.push_back(sql.previous);
    return fmt::format("({} AND {})", filter, sql.breaks);
  }
  const bool is_lookup = mark.kind == Measure::Kind::kLookup;
  std::string keys;
  if (is_lookup) {
    const PreparedLookup lookup = FIRELINE_TRY(known_keys.Prepare(mark, relation));
    mark.args = lookup.measure.args;
    keys = fmt::format("SELECT DISTINCT *, TRUE AS found FROM ({})", lookup.known);
  } else {
    mark.args.append_range(std::exchange(mark.by, {}));
    keys = FIRELINE_TRY(KeySet::Of(mark, relation, nullptr)).Counted() + " HAVING count(*) > 1";
  }
  const std::vector<std::string> names = NumberedNames(alias + "_key", mark.args.size());
  std::vector<std::string> matches;
  for (std::size_t i = 0; i < names.size(); ++i) {
    matches.push_back(FIRELINE_TRY(KeysMatch(FIRELINE_TRY(relation.Sql(mark.args[i])), names[i],
                                             mark.args[i]->type, relation)));
  }
  inputs.joins += fmt::format("\nLEFT JOIN ({0}) AS {1}_keys({2}, {1}_found) ON {3}", keys, alias,
                              CommaList(names), fmt::join(matches, " AND "));
  return fmt::format("({} AND {}_found IS {}NULL)", filter, alias, is_lookup ? "" : "NOT ");
}

}  // namespace

Result<MarkedRelation> MarkRelation(SqlSession& session, const Relation& relation,
                                    std::span<const Measure> marks, KnownKeys& known_keys) {
  const Relation::Origin origin = FIRELINE_TRY(FindOrigin(session, relation));
  MarkedRelation marked{relation};
  const auto add = [&](const std::string& sql, Type type, std::vector<std::string>& selects) {
    if (sql.empty()) return ExprPtr();
    ExprPtr column = AddColumn(marked.relation.schema, std::move(type));
    marked.relation.typed_sql.push_back(column->name);
    marked.relation.text_sql.push_back(column->name);
    selects.push_back(fmt::format("{} AS {}", sql, column->name));
    return column;
  };
  std::vector<std::string> with_marks = {"*"};
  MarkInputs inputs;
  for (const Measure& mark : marks) {
    const std::string alias = fmt::format("fireline_mark_{}", with_marks.size());
    add(FIRELINE_TRY(MarkSql(mark, alias, relation, known_keys, inputs)), TypeId::kBoolean,
        with_marks);
  }
  std::vector<std::string> with_origin = {"*"};
  marked.origin.file = add(origin.file, TypeId::kString, with_origin);
  marked.origin.row = add(origin.row, TypeId::kBigint, with_origin);
  marked.origin.text = add(origin.text, TypeId::kString, with_origin);
  marked.origin.fault = add(origin.fault, TypeId::kString, with_origin);
  if (!inputs.windows.empty() && relation.IsSpark() && !origin.has_place)
    with_origin.emplace_back(kReadingPlaceSql);
  std::string rows = fmt::format("SELECT {} FROM {}", CommaList(with_origin), origin.from);
  if (!inputs.windows.empty())
    rows = fmt::format("SELECT *, {} FROM ({})", CommaList(inputs.windows), rows);
  marked.relation.from = fmt::format("(SELECT {} FROM ({}) AS fireline_rows{})",
                                     CommaList(with_marks), rows, inputs.joins);
  return marked;
}

}  // namespace fireline
