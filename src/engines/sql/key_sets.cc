#include "engines/sql/key_sets.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "engines/sql/neighbours.h"
#include "engines/sql/print/printer.h"
#include "expr/logic.h"
#include "metrics/examples.h"

namespace fireline {

Result<KeySet> KeySet::Of(const Measure& measure, const Relation& relation, const ExprPtr& where) {
  const std::size_t keys = measure.args.size() - OrderOf(measure).size() -
                           (measure.kind == Measure::Kind::kWeightedCounts ? 1 : 0);
  KeySet set{.groups = NumberedNames("g", measure.by.size()), .keys = NumberedNames("k", keys)};
  set.group_sql = FIRELINE_TRY(relation.Sql(measure.by));
  set.key_sql = FIRELINE_TRY(relation.Sql(std::span(measure.args).first(keys)));
  set.from_where = FIRELINE_TRY(measure.kind == Measure::Kind::kNeighbours
                                    ? FromRowsOutOfOrder(measure, relation, where)
                                    : relation.FromWhere(And(where, measure.filter)));
  return set;
}

std::string KeySet::Rows(bool distinct) const {
  return fmt::format("SELECT {}{} {}", distinct ? "DISTINCT " : "",
                     CommaList(WithNumberedNames(group_sql, "g"), WithNumberedNames(key_sql, "k")),
                     from_where);
}

std::string KeySet::Counted(const std::string& weight) const {
  return fmt::format("SELECT {}, {} AS n {}{}",
                     CommaList(WithNumberedNames(group_sql, "g"), WithNumberedNames(key_sql, "k")),
                     weight, from_where, GroupByFirst(groups.size() + keys.size()));
}

// A window, unlike a join, matches null with null and NaN with NaN on both engines, and by hash.
std::string KeySet::Unmatched(const std::string& known) const {
  const std::vector<std::string> no_groups(groups.size(), "NULL");
  return fmt::format(
      "SELECT * FROM (SELECT *, min(n) OVER ({}) AS fewest FROM ({}\nUNION ALL SELECT DISTINCT {}, "
      "0 FROM ({}))) WHERE fewest > 0",
      PartitionBy(keys), Counted(), CommaList(no_groups, NumberedNames("r", keys.size())), known);
}

KeySet KeySet::Repeated() const {
  KeySet repeated = *this;
  repeated.from_where = fmt::format(
      "FROM (SELECT *, count(*) OVER (PARTITION BY {}) AS fireline_repeats {}) WHERE "
      "fireline_repeats > 1",
      CommaList(group_sql, key_sql), from_where);
  return repeated;
}

std::string KeySet::WholeRows(const Relation& relation) const {
  std::vector<std::string> columns;
  for (const SchemaColumn& column : relation.schema.columns)
    columns.push_back(NameSql(column.name, relation.settings.dialect));
  return fmt::format("SELECT {} {}", CommaList(columns), from_where);
}

std::string KeySet::RowsWithUnmatchedKeys(const std::string& known, bool null_safe) const {
  // Names that no column of the source will have, since its own are not qualified.
  const std::vector<std::string> names = NumberedNames("fireline_key", keys.size());
  std::vector<std::string> matches;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    matches.push_back(
        fmt::format("{} {} {}", names[i], null_safe ? "IS NOT DISTINCT FROM" : "=", key_sql[i]));
  }
  return fmt::format("SELECT * {} AND NOT EXISTS (SELECT 1 FROM ({}) AS known({}) WHERE {})",
                     from_where, known, CommaList(names), fmt::join(matches, " AND "));
}

}  // namespace fireline
