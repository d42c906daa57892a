#include "engines/sql/examples_query.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "engines/sql/isolation.h"

namespace fireline {
namespace {

SampleState& SampleIn(State& state) {
  if (auto* keys = std::get_if<KeyCountsState>(&state)) return keys->repeated;
  if (auto* lookup = std::get_if<LookupState>(&state)) return lookup->examples;
  return std::get<SampleState>(state);
}

}  // namespace

Status ExamplesQuery::Add(std::size_t index, const Measure& measure, const std::string& known) {
  Part part{index, measure.examples, FIRELINE_TRY(KeySet::Of(measure, relation_, where_))};
  for (std::size_t i = 0; i < measure.args.size(); ++i) {
    part.set.key_sql[i] = relation_.Orderable(part.set.key_sql[i], measure.args[i]->type);
  }
  if (measure.kind == Measure::Kind::kSample) {
    part.filter = measure.filter ? FIRELINE_TRY(relation_.Sql(measure.filter)) : "true";
  } else {
    part.rows = measure.kind == Measure::Kind::kLookup
                    ? part.set.Unmatched(known)
                    : part.set.Counted() + " HAVING count(*) > 1";
  }
  parts_.push_back(std::move(part));
  return {};
}

// The parts differ in their types, so each has columns of its own, which are null in the others'
// rows. Each row of the source meets the number of every sample, and is kept for those it is in.
std::string ExamplesQuery::Sql(std::span<const std::size_t> parts,
                               const std::string& filter) const {
  std::vector<std::string> sampled;
  std::vector<std::string> numbers;
  std::vector<std::string> tests;
  std::vector<std::string> group_columns = {"part"};
  std::size_t limit = 0;
  for (const std::size_t p : parts) {
    const Part& part = parts_[p];
    limit = std::max(limit, part.limit);
    for (std::size_t i = 0; i < part.set.groups.size(); ++i)
      group_columns.push_back(fmt::format("c{}", sampled.size() + i));
    for (const auto* columns : {&part.set.group_sql, &part.set.key_sql}) {
      for (const std::string& column : *columns) {
        sampled.push_back(part.rows.empty()
                              ? fmt::format("CASE WHEN fireline_part = {} THEN {} END", p, column)
                              : "NULL");
      }
    }
    if (!part.rows.empty()) continue;
    numbers.push_back(fmt::format("({})", p));
    tests.push_back(fmt::format("WHEN {} THEN {}", p, part.filter));
  }

  std::vector<std::string> branches;
  if (!numbers.empty()) {
    branches.push_back(
        fmt::format("SELECT DISTINCT fireline_part AS part, {}\nFROM {} CROSS JOIN (VALUES {}) AS "
                    "parts(fireline_part)\nWHERE {}CASE fireline_part {} END",
                    CommaList(WithNumberedNames(sampled, "c")), relation_.from, CommaList(numbers),
                    filter, fmt::join(tests, "\n  ")));
  }
  std::size_t first = 0;
  for (const std::size_t p : parts) {
    const Part& part = parts_[p];
    std::vector<std::string> columns(sampled.size(), "NULL");
    for (const auto* names : {&part.set.groups, &part.set.keys}) {
      for (const std::string& name : *names) columns[first++] = name;
    }
    if (part.rows.empty()) continue;
    branches.push_back(fmt::format("SELECT {} AS part, {} FROM ({})", p,
                                   CommaList(WithNumberedNames(columns, "c")), part.rows));
  }
  return fmt::format(
      "SELECT * FROM (SELECT *, row_number() OVER ({} ORDER BY {}) AS place FROM (\n{}\n)) WHERE "
      "place <= {} ORDER BY place",
      PartitionBy(group_columns), NullsFirst(NumberedNames("c", sampled.size())),
      fmt::join(branches, "\nUNION ALL\n"), limit);
}

void ExamplesQuery::Decode(std::span<const std::size_t> parts, const ResultRows& rows,
                           Answers& answers) const {
  std::size_t first = 1;
  for (const std::size_t p : parts) {
    const Part& part = parts_[p];
    for (const std::vector<Value>& row : rows) {
      if (!std::cmp_equal(row[0].integer(), p)) continue;
      const auto keys = row.begin() + first + part.set.groups.size();
      const auto state = answers[part.index]->find(Group(row.begin() + first, keys));
      // A table may gain rows between two queries.
      if (state == answers[part.index]->end()) continue;
      SampleState& sample = SampleIn(state->second);
      if (sample.rows.size() < part.limit)
        sample.rows.emplace_back(keys, keys + part.set.keys.size());
    }
    first += part.set.groups.size() + part.set.keys.size();
  }
}

Status ExamplesQuery::Run(SqlSession& session, Answers& answers,
                          std::vector<std::string>& notes) const {
  if (parts_.empty()) return {};
  const std::string filter = where_ ? FIRELINE_TRY(relation_.Sql(where_)) + " AND " : "";
  std::vector<std::size_t> all(parts_.size());
  std::iota(all.begin(), all.end(), 0);
  const SharedQuery query{
      [&](SharedQuery::Items parts) { return Sql(parts, filter); },
      [&](SharedQuery::Items parts, const ResultRows& rows) { Decode(parts, rows, answers); },
      [&](std::size_t, const Error& error) {
        notes.push_back("a rule has no examples: " + error.message);
      }};
  return RunIsolatingFaults(session, query, all);
}

}  // namespace fireline
