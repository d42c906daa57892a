#include "report/history/backtest_report.h"

#include <algorithm>

#include "core/calendar.h"
#include "core/display.h"
#include "core/text.h"
#include "report/history/run_list.h"
#include "report/text_grid.h"

namespace fireline {
namespace {

std::int64_t CountAssessed(const BacktestReport& report, Verdict verdict) {
  return std::ranges::count(report.assessments, verdict, &Assessment::verdict);
}

std::int64_t CountJudged(const BacktestReport& report) {
  return std::ssize(report.assessments) - CountAssessed(report, Verdict::kSkipped);
}

void ForEachAnomaly(const BacktestReport& report, const auto& visit) {
  for (std::size_t index = report.from; const Assessment& assessment : report.assessments) {
    if (assessment.verdict == Verdict::kFail)
      visit(static_cast<std::int64_t>(index), report.series[index], assessment.expected);
    ++index;
  }
}

}  // namespace

std::string RenderBacktest(const BacktestReport& report, bool colour) {
  const Painter paint(colour);
  const bool daily = std::ranges::all_of(report.series, IsMidnight, &PastValue::at);
  TextGrid grid({{"index", true}, {daily ? "day" : "time (UTC)"}, {"value", true}, {"expected"}});
  ForEachAnomaly(report, [&](std::int64_t index, PastValue point, const ExpectedRange& expected) {
    grid.Add({std::to_string(index), report.has_times ? RunTimePhrase(point.at, daily) : "",
              DisplayMetric(Value::Double(point.value)),
              DisplayRange(expected.low, expected.high)});
  });
  const std::int64_t found = CountAssessed(report, Verdict::kFail);
  std::string out = fmt::format("{}  {}\n\n", paint.Bold(Printable(report.subject)),
                                paint.Faint(Counted(std::ssize(report.series), "value")));
  if (found > 0) out += grid.ToString(paint) + '\n';
  out += fmt::format("{} {} among {} judged", found == 0 ? "No" : WithCommas(found),
                     found == 1 ? "anomaly" : "anomalies", Counted(CountJudged(report), "value"));
  if (const std::int64_t skipped = CountAssessed(report, Verdict::kSkipped); skipped > 0)
    out += fmt::format("; {} had too little history", WithCommas(skipped));
  return out + '\n';
}

std::string RenderBacktestJson(const BacktestReport& report) {
  std::vector<std::string> anomalies;
  ForEachAnomaly(report, [&](std::int64_t index, PastValue point, const ExpectedRange& expected) {
    anomalies.push_back(JsonObject()
                            .CountIfAny("index", index)
                            .ValueIfAny("value", Value::Double(point.value))
                            .TextIfAny("at", report.has_times ? FormatInstant(point.at) : "")
                            .Json("expected", JsonRange(expected))
                            .ToString());
  });
  return HistoryJson()
             .Json("anomalies", JsonArray(anomalies, 2))
             .CountIfAny("judged", CountJudged(report))
             .CountIfAny("skipped", CountAssessed(report, Verdict::kSkipped))
             .ToString(0) +
         '\n';
}

}  // namespace fireline
