#include "engines/sql/shared_scan.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "engines/sql/aggregates.h"
#include "engines/sql/isolation.h"

namespace fireline {
namespace {

// Both compile a query to Java methods. Trino's must fit in 64 KiB, and Spark's run several times
// slower past 8,000 bytes. Trino takes a million characters at most.
constexpr std::size_t kWidestOnTrino = 250;
constexpr std::size_t kWidestOnSpark = 500;
/// An aggregate keeps up to five fields, and by default Spark compiles no more than 100 as one
/// loop.
constexpr std::size_t kFewAggregates = 20;
constexpr std::size_t kLongestSelectList = 500'000;

/// The measures of one grouping.
class SharedScan {
 public:
  using Items = SharedQuery::Items;

  SharedScan(std::vector<std::string> by, std::string tail, Answers& answers)
      : by_(std::move(by)), tail_(std::move(tail)), answers_(&answers) {}

  void Add(std::size_t measure, Aggregates aggregates) {
    aggregates_[measure] = std::move(aggregates);
  }

  Status Run(SqlSession& session, std::size_t widest) const {
    const SharedQuery query{std::bind_front(&SharedScan::Sql, this),
                            std::bind_front(&SharedScan::Decode, this),
                            [&](std::size_t measure, const Error& error) {
                              (*answers_)[measure] = std::unexpected(error);
                            }};
    std::vector<std::size_t> items;
    std::set<std::string_view> selects;
    std::size_t length = 0;
    for (const auto& [measure, aggregates] : aggregates_) {
      if (aggregates.selects.empty()) continue;
      if (selects.size() >= widest || length >= kLongestSelectList) {
        FIRELINE_TRY(RunIsolatingFaults(session, query, std::exchange(items, {})));
        selects.clear();
        length = 0;
      }
      items.push_back(measure);
      for (const std::string& select : aggregates.selects)
        length += selects.insert(select).second ? select.size() : 0;
    }
    return items.empty() ? Status{} : RunIsolatingFaults(session, query, items);
  }

 private:
  /// The groups' keys, then each aggregate once.
  [[nodiscard]] std::vector<std::string> Selects(Items items) const {
    std::vector<std::string> selects = by_;
    for (const std::size_t measure : items) {
      for (const std::string& select : aggregates_.at(measure).selects) {
        if (!std::ranges::contains(selects, select)) selects.push_back(select);
      }
    }
    return selects;
  }

  [[nodiscard]] std::string Sql(Items items) const {
    return fmt::format("SELECT\n  {}\n{}",
                       fmt::join(WithNumberedNames(Selects(items), "m"), ",\n  "), tail_);
  }

  void Decode(Items items, const ResultRows& rows) const {
    const std::vector<std::string> selects = Selects(items);
    for (const std::size_t measure : items)
      (*answers_)[measure] = StatesOf(aggregates_.at(measure), selects, rows);
  }

  [[nodiscard]] Result<GroupedStates> StatesOf(const Aggregates& aggregates,
                                               std::span<const std::string> selects,
                                               const ResultRows& rows) const {
    FIRELINE_TRY(CheckGroupCount(rows.size()));
    std::vector<std::size_t> columns;
    for (const std::string& select : aggregates.selects)
      columns.push_back(std::ranges::find(selects, select) - selects.begin());
    GroupedStates states;
    for (const std::vector<Value>& row : rows) {
      std::vector<Value> cells;
      for (const std::size_t column : columns) cells.push_back(row[column]);
      if (std::optional<State> state = FIRELINE_TRY(aggregates.decode(cells))) {
        states.emplace(Group(row.begin(), row.begin() + std::ssize(by_)), *std::move(state));
      }
    }
    return states;
  }

  std::vector<std::string> by_;
  std::string tail_;
  Answers* answers_;
  std::map<std::size_t, Aggregates> aggregates_;
};

}  // namespace

Status AnswerInSharedScans(SqlSession& session, const Relation& relation,
                           std::span<const Measure> measures, const ExprPtr& where,
                           Answers& answers) {
  const std::string from = FIRELINE_TRY(relation.FromWhere(where));
  std::map<std::vector<std::string>, SharedScan> scans;
  std::size_t aggregate_count = 0;
  const auto add = [&](std::size_t i) -> Status {
    const std::vector<std::string> by = FIRELINE_TRY(relation.Sql(measures[i].by));
    Aggregates aggregates = FIRELINE_TRY(AggregatesFor(measures[i], relation));
    aggregate_count += aggregates.selects.size();
    const std::string tail = from + GroupByFirst(by.size()) + GroupLimit(measures[i]);
    scans.try_emplace(by, by, tail, answers).first->second.Add(i, std::move(aggregates));
    return {};
  };
  for (std::size_t i = 0; i < measures.size(); ++i) {
    if (!CanShareQuery(measures[i], relation.settings.dialect)) continue;
    if (const Status added = add(i); !added) answers[i] = std::unexpected(added.error());
  }
  const bool many = aggregate_count > kFewAggregates;
  if (many) session.ExpectManyAggregates(true);
  for (const auto& [by, scan] : scans)
    FIRELINE_TRY(scan.Run(session, relation.IsSpark() ? kWidestOnSpark : kWidestOnTrino));
  if (many) session.ExpectManyAggregates(false);
  return {};
}

std::string GroupLimit(const Measure& measure) {
  return measure.by.empty() ? "" : fmt::format(" LIMIT {}", kMostGroups + 1);
}

}  // namespace fireline
