#include "agent/summary.h"

#include <algorithm>

#include "agent/submission.h"
#include "core/text.h"
#include "report/text_grid.h"

namespace fireline::agent {
namespace {

RunStatus StatusOfVerdict(Verdict verdict) {
  if (verdict == Verdict::kPass) return RunStatus::kPass;
  return verdict == Verdict::kFail ? RunStatus::kFail : RunStatus::kError;
}

std::string DeliveryWord(const std::optional<Delivery>& delivery) {
  static constexpr std::array kWords = {"saved", "waiting", "rejected", "lost"};
  return delivery ? kWords.at(std::to_underlying(delivery->state)) : "not saved";
}

}  // namespace

RunStatus StatusOf(const SuiteRun& suite) {
  if (!suite.results) return RunStatus::kError;
  RunStatus status = RunStatus::kPass;
  for (const AssertionResult& result : *suite.results)
    status = std::max(status, StatusOfVerdict(result.status));
  return status;
}

std::string SummaryJson(const AgentRun& run) {
  Json summary = Json::object();
  for (const SuiteRun& suite : run.suites) {
    if (suite.results) summary[suite.key] = StatisticsOf(*suite.results);
  }
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string SummaryTable(const AgentRun& run, bool colour) {
  const Painter paint(colour);
  TextGrid grid({{""}, {"suite"}, {"passed", true}, {"of", true}, {"share", true}, {"results"}});
  std::string details;
  for (const SuiteRun& suite : run.suites) {
    const std::string label = paint.Label(StatusOf(suite));
    const std::string key = Printable(suite.key);
    if (!suite.results) {
      grid.Add({label, key, "", "", "", "not run"});
      continue;
    }
    const Json statistics = StatisticsOf(*suite.results);
    grid.Add({label, key, statistics["successful_expectations"].dump(),
              statistics["evaluated_expectations"].dump(),
              fmt::format("{:g}%", statistics["success_percent"].get<double>()),
              DeliveryWord(suite.delivery)});
    if (StatusOf(suite) != RunStatus::kPass) details += '\n' + paint.Bold(key) + '\n';
    for (const AssertionResult& result : *suite.results) {
      if (result.status == Verdict::kPass) continue;
      details +=
          fmt::format("  {}  {}\n         {}\n", paint.Label(StatusOfVerdict(result.status), 5),
                      Printable(result.name), paint.Faint(Printable(result.message)));
    }
  }
  return grid.ToString(paint) + details;
}

}  // namespace fireline::agent
