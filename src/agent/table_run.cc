#include "agent/table_run.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "agent/queries.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace fireline::agent {
namespace {

struct Task {
  const Assertion* assertion = nullptr;
  /// An error is its engine's, which could answer nothing.
  Result<AssertionResult> outcome;
};

/// Tasks that go to one engine together.
struct Group {
  std::optional<Dialect> server;
  bool is_custom_sql = false;
  std::vector<Task*> tasks;
  std::vector<Rule> rules;  ///< One for each task.
  Result<Report> report;
};

std::string_view NameOfServer(std::optional<Dialect> server) {
  return server == Dialect::kSpark ? "Spark" : "Trino";
}

class TableRun {
 public:
  TableRun(const TableConfig& table, const Engines& engines, std::int64_t now)
      : table_(table), engines_(engines), now_(now) {
    for (const SuiteConfig& suite : table.suites) {
      if (suite.fault) continue;
      for (const Assertion& assertion : suite.assertions) tasks_.push_back({&assertion});
    }
    if (!engines.files.empty()) return;
    main_.server = engines.spark ? Dialect::kSpark : Dialect::kTrino;
    custom_.server = engines.trino ? Dialect::kTrino : Dialect::kSpark;
  }

  TableResults Run() {
    for (Task& task : tasks_) Assign(task);
    const std::array groups = {&main_, &trino_share_, &custom_};
    ParallelFor(groups.size(), groups.size(), [&](std::size_t i) { Ask(*groups.at(i)); });
    for (const Group* group : groups) Record(*group);
    if (SharesExpectations()) {
      CompareSizes();
      if (main_.report) HandOver(trino_share_, Dialect::kSpark);
      if (trino_share_.report && !main_.report) HandOver(main_, Dialect::kTrino);
    }
    auto next = tasks_.begin();
    for (const SuiteConfig& suite : table_.suites) {
      const std::size_t count = suite.fault ? 0 : suite.assertions.size();
      results_.suites.push_back(suite.fault ? std::unexpected(*suite.fault)
                                            : Collect({next, count}));
      next += static_cast<std::ptrdiff_t>(count);
    }
    return std::move(results_);
  }

 private:
  [[nodiscard]] bool HasBothServers() const {
    return main_.server == Dialect::kSpark && engines_.trino;
  }

  [[nodiscard]] bool SharesExpectations() const {
    return HasBothServers() && !engines_.spark_has_rows;
  }

  Group& GroupOf(const Assertion& assertion) {
    if (assertion.type == kCustomSql && main_.server) return custom_;
    return SharesExpectations() && SuitsTrino(assertion) ? trino_share_ : main_;
  }

  void Assign(Task& task) {
    Group& group = GroupOf(*task.assertion);
    Result<Rule> rule =
        RuleOf(*task.assertion, table_, group.server.value_or(Dialect::kSpark), now_);
    if (!rule) {
      task.outcome = ResultOf(*task.assertion, rule.error());
      return;
    }
    group.tasks.push_back(&task);
    group.rules.push_back(*std::move(rule));
  }

  void Ask(Group& group) const {
    if (group.tasks.empty()) return;
    Result<std::string> query;
    if (group.server)
      query = (group.is_custom_sql ? CustomSqlRowsQuery : RowsQuery)(table_, *group.server, now_);
    group.report = query.and_then([&](const std::string& sql) -> Result<Report> {
      const Rows rows{group.server, sql, table_.scan_limit, now_};
      if (group.is_custom_sql) FIRELINE_TRY(CountTogether(group, rows));
      return group.rules.empty() ? Report{} : RunRules(group.rules, rows, engines_);
    });
  }

  /// Answers in one scan the `custom_sql` rules that only filter rows, and leaves the group the
  /// rest. One that fails there stays too, so that its error is that of its own query.
  Status CountTogether(Group& group, const Rows& rows) const {
    std::vector<std::size_t> places;
    std::vector<std::string> aggregates;
    for (std::size_t i = 0; i < group.tasks.size(); ++i) {
      if (auto sql = CustomSqlAggregate(group.tasks[i]->assertion->kwargs, *group.server, now_)) {
        places.push_back(i);
        aggregates.push_back(*std::move(sql));
      }
    }
    if (aggregates.size() < 2) return {};
    const auto counts = FIRELINE_TRY(RunCounts(aggregates, table_.name.table, rows, engines_));
    for (const auto& [place, count] : std::views::zip(places, counts) | std::views::reverse) {
      if (!count) continue;
      group.tasks[place]->outcome = ResultOfCount(*group.tasks[place]->assertion, *count);
      group.tasks.erase(group.tasks.begin() + static_cast<std::ptrdiff_t>(place));
      group.rules.erase(group.rules.begin() + static_cast<std::ptrdiff_t>(place));
    }
    return {};
  }

  void Record(const Group& group) {
    for (const auto& [index, task] : std::views::enumerate(group.tasks)) {
      if (group.report) {
        task->outcome = ResultOf(*task->assertion, group.report->results[index]);
      } else if (group.is_custom_sql && HasBothServers() &&
                 group.report.error().kind != ErrorKind::kStopped) {
        // Trino's absence must not cost a suite the results that Spark gave.
        task->outcome = ResultOf(*task->assertion, group.report.error());
      } else {
        task->outcome = std::unexpected(group.report.error());
      }
    }
    if (!group.report) return;
    results_.notes.append_range(group.report->notes);
    for (const RuleResult& more : group.report->results | std::views::drop(group.tasks.size())) {
      results_.notes.push_back(more.message);
      results_.is_malformed = true;
    }
  }

  void CompareSizes() {
    if (main_.tasks.empty() || trino_share_.tasks.empty() || !main_.report || !trino_share_.report)
      return;
    if (main_.report->rows == trino_share_.report->rows) return;
    results_.notes.push_back(fmt::format("Spark read {}, but Trino {}",
                                         Counted(main_.report->rows, "row"),
                                         WithCommas(trino_share_.report->rows)));
  }

  /// Gives the other server what this group's could not answer. What the guard refused stays so.
  void HandOver(const Group& from, Dialect server) {
    if (!from.report && (from.report.error().kind == ErrorKind::kRefused ||
                         from.report.error().kind == ErrorKind::kStopped)) {
      return;
    }
    Group rest{server};
    std::string reason;
    for (const auto& [task, rule] : std::views::zip(from.tasks, from.rules)) {
      if (task->outcome && task->outcome->status != Verdict::kError) continue;
      if (rest.tasks.empty())
        reason = task->outcome ? task->outcome->message : task->outcome.error().message;
      rest.tasks.push_back(task);
      rest.rules.push_back(rule);
    }
    if (rest.tasks.empty()) return;
    results_.notes.push_back(fmt::format("{} went from {} to {}: {}",
                                         Counted(std::ssize(rest.tasks), "rule"),
                                         NameOfServer(from.server), NameOfServer(server), reason));
    Ask(rest);
    if (rest.report || !from.report) Record(rest);
  }

  static SuiteResults Collect(std::span<const Task> tasks) {
    std::vector<AssertionResult> results;
    results.reserve(tasks.size());
    for (const Task& task : tasks) results.push_back(FIRELINE_TRY(task.outcome));
    return results;
  }

  const TableConfig& table_;
  const Engines& engines_;
  std::int64_t now_;
  std::vector<Task> tasks_;
  Group main_;                          ///< Whatever the other two do not take.
  Group trino_share_{Dialect::kTrino};  ///< Given both servers, the expectations that suit Trino.
  Group custom_{.is_custom_sql = true};
  TableResults results_;
};

}  // namespace

TableResults RunTable(const TableConfig& table, const Engines& engines, std::int64_t now) {
  return TableRun(table, engines, now).Run();
}

}  // namespace fireline::agent
