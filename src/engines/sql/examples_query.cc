#include "engines/sql/examples_query.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "engines/sql/isolation.h"
#include "expr/logic.h"
#include "metrics/examples.h"

namespace fireline {
namespace {

constexpr std::size_t kMostSharedExamples = 1000;
/// With more failing rows than this, a list of rows takes the first that the cluster meets.
constexpr std::int64_t kMostSortedRows = 1000;

}  // namespace

// Spark lists a path's files and reads their footers at each mention of it. A query is left as it
// is, since Spark would shuffle all of a named one that is not deterministic.
ExamplesQuery::ExamplesQuery(Relation relation, ExprPtr where)
    : relation_(std::move(relation)), where_(std::move(where)) {
  if (!relation_.IsSpark() || relation_.from.starts_with('(')) return;
  with_ = fmt::format("WITH fireline_source AS (SELECT * FROM {})\n", relation_.from);
  relation_.from = "fireline_source";
}

Status ExamplesQuery::Add(std::size_t index, const Measure& measure, const std::string& known,
                          std::int64_t sampled_rows) {
  using enum Measure::Kind;
  Part part{{{index, measure.examples, measure.keeps_repeats}},
            measure.examples,
            measure.keeps_repeats,
            FIRELINE_TRY(KeySet::Of(measure, relation_, where_))};
  const bool needs_rows = measure.keeps_repeats || !measure.shown.empty();
  if (measure.kind == kKeyCounts && needs_rows) part.set = part.set.Repeated();
  part.set.key_sql.clear();
  for (const ExprPtr& cell : ExampleCellsOf(measure)) {
    const std::string sql = FIRELINE_TRY(relation_.Sql(cell));
    // Cells that are only sorted, and not told apart, can keep their type.
    part.set.key_sql.push_back(measure.keeps_repeats ? sql : relation_.Orderable(sql, cell->type));
    part.types.push_back(cell->type);
  }
  part.set.keys = NumberedNames("k", part.types.size());
  if (measure.kind == kSample) {
    part.test = measure.filter;
    part.filter = measure.filter ? FIRELINE_TRY(relation_.Sql(measure.filter)) : "true";
    if (measure.keeps_repeats && measure.by.empty() && sampled_rows > kMostSortedRows)
      first_rows_[part.filter] = std::max(first_rows_[part.filter], part.limit);
  } else if (measure.kind == kLookup) {
    part.rows = part.set.Unmatched(known);
  } else if (measure.kind == kKeyCounts && !needs_rows) {
    part.rows = part.set.Counted() + " HAVING count(*) > 1";
  } else {
    part.rows = part.set.Rows(/*distinct=*/!measure.keeps_repeats);
  }
  parts_.push_back(std::move(part));
  return {};
}

// A scan stops at its limit, where a sort would read every row. A rule's list and its different
// examples mostly come from the same rows, which are then read once.
void ExamplesQuery::TakeFirstRows() {
  for (Part& part : std::exchange(parts_, {})) {
    const auto first = first_rows_.find(part.filter);
    if (first != first_rows_.end() && part.set.groups.empty()) {
      part.limit = std::max(std::min(first->second, kMostSharedExamples), part.limit);
      part.rows = fmt::format("{} LIMIT {}", part.set.Rows(), part.limit);
      if (const auto same = std::ranges::find(parts_, part.rows, &Part::rows);
          same != parts_.end()) {
        same->takers.append_range(part.takers);
        continue;
      }
    }
    parts_.push_back(std::move(part));
  }
}

// Each row that is in any sample meets the number of every sample, and is kept for its own.
std::string ExamplesQuery::SamplesSql(std::span<const std::size_t> parts, bool keeps_repeats,
                                      const std::string& filter) const {
  std::vector<std::string> sampled;
  std::vector<std::string> numbers;
  std::vector<std::string> tests;
  std::vector<std::string_view> filters;
  std::vector<ExprPtr> read;
  for (const std::size_t p : parts) {
    const Part& part = parts_[p];
    const bool is_sampled = part.rows.empty() && part.keeps_repeats == keeps_repeats;
    for (const auto* columns : {&part.set.group_sql, &part.set.key_sql}) {
      for (const std::string& column : *columns) {
        sampled.push_back(is_sampled
                              ? fmt::format("CASE WHEN fireline_part = {} THEN {} END", p, column)
                              : "NULL");
      }
    }
    if (!is_sampled) continue;
    numbers.push_back(fmt::format("({})", p));
    tests.push_back(fmt::format("WHEN {} THEN {}", p, part.filter));
    filters.push_back(part.filter);
    if (part.test) read.push_back(part.test);
  }
  if (numbers.empty()) return "";
  std::string in_any = fmt::format("({})", fmt::join(filters, " OR "));
  if (relation_.IsTooWideToPropagate(Predicate("or", read))) in_any = UnpropagatedSql(in_any);
  return fmt::format(
      "SELECT {}fireline_part AS part, {}\nFROM (SELECT * FROM {} WHERE {}{})\n"
      "CROSS JOIN (VALUES {}) AS parts(fireline_part)\nWHERE CASE fireline_part {} END",
      keeps_repeats ? "" : "DISTINCT ", CommaList(WithNumberedNames(sampled, "c")), relation_.from,
      filter, in_any, CommaList(numbers), fmt::join(tests, "\n  "));
}

// The parts differ in their types, so each has columns of its own, which are null in the others'
// rows.
std::string ExamplesQuery::Sql(std::span<const std::size_t> parts,
                               const std::string& filter) const {
  std::vector<std::string> group_columns = {"part"};
  std::vector<std::string> order;
  std::size_t limit = 0;
  const auto next_column = [&] { return fmt::format("c{}", order.size()); };
  for (const std::size_t p : parts) {
    const Part& part = parts_[p];
    limit = std::max(limit, part.limit);
    for (std::size_t i = 0; i < part.set.groups.size(); ++i) {
      group_columns.push_back(next_column());
      order.push_back(next_column());
    }
    for (const Type& type : part.types)
      order.push_back(part.keeps_repeats ? relation_.Orderable(next_column(), type)
                                         : next_column());
  }

  std::vector<std::string> branches = {SamplesSql(parts, false, filter),
                                       SamplesSql(parts, true, filter)};
  std::erase(branches, "");
  std::size_t first = 0;
  for (const std::size_t p : parts) {
    const Part& part = parts_[p];
    std::vector<std::string> columns(order.size(), "NULL");
    for (const auto* names : {&part.set.groups, &part.set.keys}) {
      for (const std::string& name : *names) columns[first++] = name;
    }
    if (part.rows.empty()) continue;
    branches.push_back(fmt::format("SELECT {} AS part, {} FROM ({})", p,
                                   CommaList(WithNumberedNames(columns, "c")), part.rows));
  }
  return fmt::format(
      "{}SELECT * FROM (SELECT *, row_number() OVER ({} ORDER BY {}) AS place FROM (\n{}\n)) WHERE "
      "place <= {} ORDER BY place",
      with_, PartitionBy(group_columns), NullsFirst(order), fmt::join(branches, "\nUNION ALL\n"),
      limit);
}

void ExamplesQuery::Decode(std::span<const std::size_t> parts, const ResultRows& rows,
                           Answers& answers) const {
  std::size_t first = 1;
  for (const std::size_t p : parts) {
    const Part& part = parts_[p];
    for (const std::vector<Value>& row : rows) {
      if (!std::cmp_equal(row[0].integer(), p)) continue;
      const auto keys = row.begin() + first + part.set.groups.size();
      const Group group(row.begin() + first, keys);
      const std::vector<Value> cells(keys, keys + part.set.keys.size());
      for (const Taker& taker : part.takers) {
        const auto state = answers[taker.index]->find(group);
        // A table may gain rows between two queries.
        if (state == answers[taker.index]->end()) continue;
        ResultRows& examples = ExamplesIn(state->second)->rows;
        // First rows come sorted but not distinct, which spares the cluster a shuffle for each.
        if (!taker.keeps_repeats && !examples.empty() && examples.back() == cells) continue;
        if (examples.size() < taker.limit) examples.push_back(cells);
      }
    }
    first += part.set.groups.size() + part.set.keys.size();
  }
}

Status ExamplesQuery::Run(SqlSession& session, Answers& answers, std::vector<std::string>& notes) {
  if (parts_.empty()) return {};
  TakeFirstRows();
  const std::string filter = where_ ? FIRELINE_TRY(relation_.Sql(where_)) + " AND " : "";
  const SharedQuery query{
      [&](SharedQuery::Items parts) { return Sql(parts, filter); },
      [&](SharedQuery::Items parts, const ResultRows& rows) { Decode(parts, rows, answers); },
      [&](std::size_t, const Error& error) {
        notes.push_back("a rule has no examples: " + error.message);
      }};
  std::vector<std::size_t> shared;
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    if (parts_[p].limit <= kMostSharedExamples) {
      shared.push_back(p);
    } else {
      FIRELINE_TRY(RunIsolatingFaults(session, query, {&p, 1}));
    }
  }
  return shared.empty() ? Status{} : RunIsolatingFaults(session, query, shared);
}

}  // namespace fireline
