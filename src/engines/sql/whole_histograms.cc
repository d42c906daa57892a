#include "engines/sql/whole_histograms.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/error.h"
#include "engines/sql/isolation.h"
#include "expr/logic.h"

namespace fireline {
namespace {

/// Repeats each row once for each measure, and counts by the measure and its value. Values of one
/// type share a column. Grouping sets would need a column each, and Spark takes 64 at most.
class HistogramQuery {
 public:
  using Items = SharedQuery::Items;

  HistogramQuery(std::string from, std::int64_t least_rows)
      : from_(std::move(from)), least_rows_(least_rows) {}

  void Add(std::size_t measure, std::string sql, const Type& type) {
    values_[measure] = {std::move(sql), type};
  }

  Status Run(SqlSession& session, Answers& answers) const {
    const SharedQuery query{
        [&](Items some) { return Sql(some); },
        [&](Items some, const ResultRows& rows) { Decode(some, rows, answers); },
        [&](std::size_t measure, const Error& error) {
          answers[measure] = std::unexpected(error);
        }};
    return RunIsolatingFaults(session, query,
                              std::vector(std::from_range, std::views::keys(values_)));
  }

 private:
  [[nodiscard]] std::string Sql(Items items) const {
    const std::vector<Type> types = TypesOf(items);
    std::vector<std::string> keys(types.size(), "CASE m");
    std::vector<std::string> values;
    std::vector<std::string> numbers;
    for (const std::size_t measure : items) {
      keys[KeyOf(measure, types)] += fmt::format(" WHEN {0} THEN v{0}", measure);
      values.push_back(fmt::format("{} AS v{}", values_.at(measure).sql, measure));
      numbers.push_back(fmt::format("({})", measure));
    }
    for (std::string& key : keys) key += " END";
    return fmt::format(
        "SELECT m, {}, count(*) FROM (SELECT {} {}) CROSS JOIN (VALUES {}) AS measures(m){}{}",
        CommaList(keys), CommaList(values), from_, CommaList(numbers),
        GroupByFirst(1 + keys.size()),
        least_rows_ > 1 ? fmt::format(" HAVING count(*) >= {}", least_rows_) : "");
  }

  void Decode(Items items, const ResultRows& rows, Answers& answers) const {
    const std::vector<Type> types = TypesOf(items);
    for (const std::vector<Value>& row : rows) {
      const auto measure = static_cast<std::size_t>(row.front().integer());
      State& state = answers[measure]->try_emplace({}, ValueCountsState{}).first->second;
      auto& counts = std::get<ValueCountsState>(state);
      counts.Add({.low = counts.bins()}, row.back().integer(), [&](std::vector<Value>& values) {
        values.push_back(row[1 + KeyOf(measure, types)]);
      });
    }
  }

  struct CountedValue {
    std::string sql;
    Type type;
  };

  [[nodiscard]] std::vector<Type> TypesOf(Items items) const {
    std::vector<Type> types;
    for (const std::size_t measure : items) {
      const Type& type = values_.at(measure).type;
      if (!std::ranges::contains(types, type)) types.push_back(type);
    }
    return types;
  }

  [[nodiscard]] std::size_t KeyOf(std::size_t measure, const std::vector<Type>& types) const {
    return std::ranges::find(types, values_.at(measure).type) - types.begin();
  }

  std::string from_;
  std::int64_t least_rows_;
  std::map<std::size_t, CountedValue> values_;
};

}  // namespace

bool IsWholeHistogram(const Measure& measure) {
  return measure.kind == Measure::Kind::kValueCounts && measure.top_bins == 0 &&
         measure.args.size() == 1 && measure.by.empty();
}

Status AnswerWholeHistograms(SqlSession& session, const Relation& relation,
                             std::span<const Measure> measures, const ExprPtr& where,
                             Answers& answers) {
  std::map<std::pair<std::string, std::int64_t>, HistogramQuery> queries;
  const auto add = [&](std::size_t i) -> Status {
    const Measure& measure = measures[i];
    const std::string from = FIRELINE_TRY(relation.FromWhere(And(where, measure.filter)));
    std::string value = FIRELINE_TRY(relation.Sql(measure.args[0]));
    queries.try_emplace({from, measure.least_rows}, from, measure.least_rows)
        .first->second.Add(i, std::move(value), measure.args[0]->type);
    return {};
  };
  for (std::size_t i = 0; i < measures.size(); ++i) {
    if (!IsWholeHistogram(measures[i])) continue;
    if (const Status added = add(i); !added) answers[i] = std::unexpected(added.error());
  }
  for (const auto& [rows, query] : queries) FIRELINE_TRY(query.Run(session, answers));
  return {};
}

}  // namespace fireline
