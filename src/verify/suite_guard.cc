#include "verify/suite_guard.h"

#include "core/error.h"
#include "engines/sql/embedded_query.h"
#include "expr/guard.h"
#include "rules/judge.h"

namespace fireline {

Status GuardSuite(const Suite& suite, Dialect dialect, const CheckOptions& options) {
  for (const auto& entry : suite.entries) {
    const Rule* rule = std::get_if<Rule>(&entry);
    for (const Rule& each :
         rule != nullptr ? std::span(rule, 1) : std::span(std::get<EachBlock>(entry).rules)) {
      std::vector<Status> checks;
      for (const Rule* leaf : LeavesOf(each)) {
        for (const Sql* sql : ExpressionsOf(*leaf))
          checks.push_back(sql->tree.and_then(CheckCalls));
        if (const auto* metric = std::get_if<MetricRule>(&leaf->body);
            metric != nullptr && metric->arguments.Has("sql")) {
          checks.push_back(EmbedQuery(metric->arguments.Text("sql"), dialect, options.parameters, 0)
                               .transform([](const std::string&) {}));
        }
      }
      for (const Status& check : checks) {
        if (!check && check.error().kind == ErrorKind::kRefused)
          return Fail(ErrorKind::kRefused, "{}: {}", NameOf(each), check.error().message);
      }
    }
  }
  return {};
}

}  // namespace fireline
