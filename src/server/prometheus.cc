#include "server/prometheus.h"

#include <fmt/format.h>

#include "core/calendar.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline::server {
namespace {

std::string Label(std::string_view name, std::string_view value) {
  const std::string text = ReplaceAll(EncodeUtf8(DecodeUtf8(value)), "\\", "\\\\");
  return fmt::format("{}=\"{}\"", name, ReplaceAll(ReplaceAll(text, "\"", "\\\""), "\n", "\\n"));
}

/// The samples of one metric.
class Family {
 public:
  Family(std::string_view name, std::string_view type, std::string_view help)
      : name_(name), text_(fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help)) {}

  void Add(const std::string& labels, auto value, std::string_view suffix = "") {
    text_ += fmt::format("{}{}{{{}}} {}\n", name_, suffix, labels, value);
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string_view name_;
  std::string text_;
};

}  // namespace

void Traffic::Count(const std::string& route, int status, std::chrono::duration<double> took) {
  const std::scoped_lock lock(mutex_);
  OfRoute& counts = routes_[route];
  ++counts.by_status[status];
  ++counts.count;
  counts.seconds += took.count();
  for (std::size_t i = 0; i < kBucketSeconds.size(); ++i)
    counts.within.at(i) += static_cast<int>(took.count() <= kBucketSeconds.at(i));
}

std::string Traffic::Render() const {
  Family requests("fireline_http_requests_total", "counter", "Requests that were answered.");
  Family times("fireline_http_request_duration_seconds", "histogram", "How long an answer took.");
  const std::scoped_lock lock(mutex_);
  for (const auto& [route, counts] : routes_) {
    const std::string label = Label("route", route);
    for (const auto& [status, count] : counts.by_status)
      requests.Add(fmt::format("{},status=\"{}\"", label, status), count);
    for (std::size_t i = 0; i < kBucketSeconds.size(); ++i) {
      times.Add(fmt::format("{},le=\"{}\"", label, kBucketSeconds.at(i)), counts.within.at(i),
                "_bucket");
    }
    times.Add(label + ",le=\"+Inf\"", counts.count, "_bucket");
    times.Add(label, counts.seconds, "_sum");
    times.Add(label, counts.count, "_count");
  }
  return requests.text() + times.text();
}

std::string RenderRunGauges(std::span<const RunSummary> runs) {
  Family times("fireline_last_run_timestamp_seconds", "gauge", "The time of the newest run.");
  Family rules("fireline_last_run_rules", "gauge", "The rules of the newest run, by verdict.");
  for (const RunSummary& run : runs) {
    const std::string labels = Label("dataset", run.key.dataset) + ',' + Label("suite", run.suite);
    times.Add(labels, FloorDivide(run.key.at, kMicrosPerSecond));
    const VerdictCounts& counts = run.verdicts;
    for (const auto& [verdict, count] : {std::pair{"passed", counts.passed},
                                         {"failed", counts.failed},
                                         {"warning", counts.warnings},
                                         {"error", counts.errors},
                                         {"skipped", counts.skipped}}) {
      rules.Add(labels + ',' + Label("verdict", verdict), count);
    }
  }
  return times.text() + rules.text();
}

}  // namespace fireline::server
