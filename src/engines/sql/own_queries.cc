#include "engines/sql/own_queries.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/error.h"
#include "engines/sql/aggregates.h"
#include "engines/sql/key_sets.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/shared_scan.h"
#include "expr/logic.h"

namespace fireline {
namespace {

/// Folds each row into the state of the group whose key the row starts with.
template <class Kind, class Fold>
OwnQuery Folding(const Measure& measure, std::string sql, const Fold& fold) {
  const auto decode = [fold, width = measure.by.size(),
                       kind = measure.kind](const ResultRows& rows) -> Result<GroupedStates> {
    GroupedStates states;
    for (const std::vector<Value>& row : rows) {
      State& state = states.try_emplace(Group(row.begin(), row.begin() + width), EmptyState({kind}))
                         .first->second;
      if constexpr (std::is_same_v<Kind, State>) {
        fold(state, std::span(row).subspan(width));
      } else {
        fold(std::get<Kind>(state), std::span(row).subspan(width));
      }
    }
    FIRELINE_TRY(CheckGroupCount(states.size()));
    return states;
  };
  return {std::move(sql), decode};
}

/// `SELECT g0, …, aggregates FROM (rows) GROUP BY g0, …`
std::string PerGroup(const Measure& measure, const KeySet& set,
                     const std::vector<std::string>& aggregates, const std::string& rows) {
  return fmt::format("SELECT {} FROM ({}){} HAVING count(*) > 0{}",
                     CommaList(set.groups, aggregates), rows, GroupByFirst(set.groups.size()),
                     GroupLimit(measure));
}

OwnQuery KeySpectrumQuery(const Measure& measure, const KeySet& set) {
  const std::string sql =
      fmt::format("SELECT {} FROM ({}){}", CommaList(set.groups, {{"n", "count(*)"}}),
                  set.Counted(), GroupByFirst(set.groups.size() + 1));
  return Folding<KeyCountsState>(
      measure, sql, [](KeyCountsState& state, std::span<const Value> cells) {
        state.spectrum.keys_by_count[cells[0].integer()] = cells[1].integer();
      });
}

/// Trino would run a shared subquery twice.
bool CanListRepeats(const Measure& measure, const Relation& relation) {
  return relation.IsSpark() && measure.examples > 0 && measure.by.empty() &&
         measure.shown.empty() && std::ranges::none_of(measure.args, [](const ExprPtr& key) {
           return key->type.IsNested();
         });
}

/// Spark shuffles once for both uses of `fireline_keys`, in which all lone keys are one row. So the
/// least keys that repeat cost little, where a later query would group every row again.
OwnQuery SpectrumAndRepeatsQuery(const Measure& measure, const KeySet& set) {
  const std::vector<std::string> no_keys(set.keys.size(), "NULL");
  std::vector<std::string> repeated;
  repeated.reserve(set.keys.size());
  for (const std::string& key : set.keys)
    repeated.push_back(fmt::format("CASE WHEN n > 1 THEN {} END", key));
  const std::string sql = fmt::format(
      "WITH fireline_keys AS (SELECT n, {repeated}, count(*) AS alike FROM ({counted}){group_by})\n"
      "SELECT FALSE AS is_example, n, sum(alike) AS alike, {no_keys} FROM fireline_keys GROUP BY n"
      "\nUNION ALL (SELECT TRUE, n, alike, {keys} FROM fireline_keys "
      "ORDER BY n = 1, {order} LIMIT {limit})",
      fmt::arg("repeated", CommaList(WithNumberedNames(repeated, "k"))),
      fmt::arg("counted", set.Counted()), fmt::arg("group_by", GroupByFirst(set.keys.size() + 1)),
      fmt::arg("no_keys", CommaList(WithNumberedNames(no_keys, "k"))),
      fmt::arg("keys", CommaList(set.keys)), fmt::arg("order", NullsFirst(set.keys)),
      fmt::arg("limit", measure.examples));
  const auto decode = [empty = EmptySample(measure)](const ResultRows& rows) {
    KeyCountsState state;
    std::map<std::vector<Value>, std::int64_t> examples;
    for (const std::vector<Value>& row : rows) {
      const bool is_example = row[0].boolean();
      const std::int64_t count = row[1].integer();
      if (!is_example) state.spectrum.keys_by_count[count] = row[2].integer();
      if (is_example && count > 1) examples[{row.begin() + 3, row.end()}] = count;
    }
    state.repeated = empty;
    for (const auto& [key, count] : examples) {
      const std::size_t room = empty.limit - state.repeated.rows.size();
      const std::size_t copies = std::min<std::size_t>(room, empty.keeps_repeats ? count : 1);
      state.repeated.rows.insert(state.repeated.rows.end(), copies, key);
    }
    return rows.empty() ? GroupedStates{} : GroupedStates{{Group{}, std::move(state)}};
  };
  return {sql, decode, /*has_examples=*/true};
}

Result<OwnQuery> TopBinsQuery(const Measure& measure, const KeySet& set, const Relation& relation) {
  std::string weight = "count(*)";
  if (measure.kind == Measure::Kind::kWeightedCounts) {
    weight = fmt::format("coalesce(sum(CAST({} AS DECIMAL(19, 0))), 0)",
                         FIRELINE_TRY(relation.Sql(measure.args.back())));
  }
  const std::string sql = fmt::format(
      "SELECT {0} FROM (SELECT *, count(*) OVER ({1}) AS bins, sum(n) OVER ({1}) AS total, "
      "row_number() OVER ({1} ORDER BY n DESC, {2}) AS place FROM ({3})) WHERE place <= {4}",
      CommaList(set.groups, {{"bins", "total", "n"}}, set.keys), PartitionBy(set.groups),
      NullsFirst({{relation.Orderable("k0", measure.args[0]->type)}}), set.Counted(weight),
      measure.top_bins);
  return Folding<ValueCountsState>(
      measure, sql, [](ValueCountsState& state, std::span<const Value> cells) {
        const auto whole = [](const Value& count) {
          return count.type().IsIntegral() ? count.integer() : count.unscaled();
        };
        if (state.bins() == 0) state.unlisted = {cells[0].integer(), whole(cells[1])};
        state.Add({.low = state.bins()}, whole(cells[2]),
                  [&](std::vector<Value>& values) { values.append_range(cells.subspan(3)); });
        state.unlisted.bins -= 1;
        state.unlisted.count -= whole(cells[2]);
      });
}

/// Finds the values of given ranks by a running count over the distinct values.
OwnQuery RankedValuesQuery(const Measure& measure, const KeySet& set) {
  std::vector<std::string> selects = {"max(total)"};
  for (const double quantile : measure.quantiles) {
    const std::string q = DoubleSql(quantile);
    for (const char* rounding : {"floor", "ceil"}) {
      const std::string test = measure.interpolates
                                   ? fmt::format("> {}((total - 1) * {})", rounding, q)
                                   : ">= total * " + q;
      selects.push_back(fmt::format("min(CASE WHEN running {} THEN k0 END)", test));
    }
  }
  const std::string ranked = fmt::format(
      "SELECT *, sum(n) OVER ({0} ORDER BY k0) AS running, sum(n) OVER ({0}) AS total FROM ({1})",
      PartitionBy(set.groups), set.Counted());
  return Folding<State>(
      measure, PerGroup(measure, set, selects, ranked),
      [quantiles = measure.quantiles](State& state, std::span<const Value> cells) {
        std::vector<Value> values;
        for (std::size_t i = 0; i < quantiles.size(); ++i) {
          const double position = static_cast<double>(cells[0].integer() - 1) * quantiles[i];
          values.push_back(Value::Double(
              Interpolate(position, cells[(2 * i) + 1].floating(), cells[(2 * i) + 2].floating())));
        }
        state = QuantileAnswers(quantiles, values);
      });
}

/// Sums powers of the distance from the mean, which is taken from a value of the data so that a
/// constant has no spread at all.
OwnQuery CentralMomentsQuery(const Measure& measure, const KeySet& set) {
  const std::string centred = fmt::format(
      "SELECT *, d - sum(d * n) OVER ({0}) / sum(n) OVER ({0}) AS e FROM (SELECT *, k0 - min(k0) "
      "OVER ({0}) AS d FROM ({1}))",
      PartitionBy(set.groups), set.Counted());
  const std::vector<std::string> sums = {"sum(n)",
                                         "min(k0)",
                                         "sum(n * d) / sum(n)",
                                         "sum(n * e * e)",
                                         "sum(n * e * e * e)",
                                         "sum(n * e * e * e * e)"};
  return Folding<MomentsState>(measure, PerGroup(measure, set, sums, centred),
                               [](MomentsState& state, std::span<const Value> cells) {
                                 state = {cells[0].integer(),
                                          {cells[1].floating(), cells[2].floating()},
                                          cells[3].floating(),
                                          cells[4].floating(),
                                          cells[5].floating()};
                               });
}

}  // namespace

Result<OwnQuery> OwnQueryFor(const Measure& measure, const Relation& relation, const ExprPtr& where,
                             const std::string& known) {
  using enum Measure::Kind;
  const bool skips_nulls = measure.kind == kExactQuantiles || measure.kind == kMoments;
  const KeySet set = FIRELINE_TRY(KeySet::Of(
      measure, relation, And(where, skips_nulls ? IsNotNull(measure.args[0]) : nullptr)));
  switch (measure.kind) {
    case kKeyCounts:
      return CanListRepeats(measure, relation) ? SpectrumAndRepeatsQuery(measure, set)
                                               : KeySpectrumQuery(measure, set);
    case kExactQuantiles:
      return RankedValuesQuery(measure, set);
    case kMoments:
      return CentralMomentsQuery(measure, set);
    case kLookup:
      return Folding<LookupState>(measure, PerGroup(measure, set, {"sum(n)"}, set.Unmatched(known)),
                                  [](LookupState& state, std::span<const Value> cells) {
                                    state.missing = cells[0].integer();
                                  });
    case kNeighbours:
      return Folding<NeighboursState>(measure, PerGroup(measure, set, {"count(*)"}, set.Rows()),
                                      [](NeighboursState& state, std::span<const Value> cells) {
                                        state.out_of_order = cells[0].integer();
                                      });
    default:
      return TopBinsQuery(measure, set, relation);
  }
}

Result<OwnQuery> CustomQuery(const std::string& query, const Relation& relation,
                             const ExprPtr& where) {
  std::vector<std::string> columns;
  for (std::size_t i = 0; i < relation.schema.columns.size(); ++i) {
    const SchemaColumn& column = relation.schema.columns[i];
    const std::string name = NameSql(column.name, relation.settings.dialect);
    const bool is_converted = column.parsed && column.type == column.parsed->type;
    columns.push_back(is_converted ? fmt::format("{} AS {}", relation.typed_sql[i], name) : name);
  }
  const std::string sql =
      fmt::format("WITH {} AS (SELECT {} {})\nSELECT * FROM ({}) LIMIT 2",
                  NameSql("primary", relation.settings.dialect), CommaList(columns),
                  FIRELINE_TRY(relation.FromWhere(where)), query);
  return OwnQuery{sql, [](const ResultRows& rows) {
                    return OnlyCellOf(rows).transform([](const Value& cell) {
                      return GroupedStates{{Group{}, AnswerState{cell}}};
                    });
                  }};
}

}  // namespace fireline
