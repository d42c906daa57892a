#include <algorithm>
#include <charconv>
#include <optional>

#include "cluster/readings.h"
#include "cluster/summary.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::cluster {
namespace {

constexpr std::int64_t kMebibyte = 1 << 20;
constexpr std::int64_t kDefaultHeap = 1024 * kMebibyte;
constexpr std::int64_t kLeastOverhead = 384 * kMebibyte;
/// The share of task time from which Spark's own UI shows collection in red.
constexpr double kHeavyCollection = 0.1;

/// A size such as `4g` or `512mb`. Without a unit it is in MiB.
std::optional<std::int64_t> SizeSetting(const Json& environment, std::string_view name) {
  for (const Json& pair : repository::MemberOf(environment, "sparkProperties")) {
    if (!pair.is_array() || pair.size() != 2 || pair[0] != name || !pair[1].is_string()) continue;
    const std::string text = AsciiLower(TrimBlanks(pair[1].get<std::string>()));
    std::uint32_t number = 0;
    const auto [unit, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    const std::size_t power = *unit == '\0' ? 2 : std::string_view("bkmgt").find(*unit);
    if (failure == std::errc() && power != std::string_view::npos)
      return std::int64_t{number} << (10 * power);
  }
  return std::nullopt;
}

/// Spark's `maxMemory` is only the storage pool, so the heap comes from the settings.
Json ExecutorEntry(const Json& executor, const Json& environment) {
  const std::string role = WordsIn(executor, "id") == "driver" ? "driver" : "executor";
  const std::int64_t heap =
      SizeSetting(environment, "spark." + role + ".memory").value_or(kDefaultHeap);
  const Json& peaks = repository::MemberOf(executor, "peakMemoryMetrics");
  return {{"id", WordsIn(executor, "id")},
          {"cores", AmountIn(executor, "totalCores")},
          {"running_tasks", AmountIn(executor, "activeTasks")},
          {"failed_tasks", AmountIn(executor, "failedTasks")},
          {"heap_bytes", heap},
          {"overhead_bytes", SizeSetting(environment, "spark." + role + ".memoryOverhead")
                                 .value_or(std::max(kLeastOverhead, heap / 10))},
          {"peak_heap_bytes", repository::MemberOf(peaks, "JVMHeapMemory")},
          {"storage_pool_bytes", AmountIn(executor, "maxMemory")},
          {"task_ms", AmountIn(executor, "totalDuration")},
          {"gc_ms", AmountIn(executor, "totalGCTime")}};
}

}  // namespace

Status SummarizeExecutors(const RestApi& application, Json& summary) {
  const Json environment = FIRELINE_TRY(application.Get("environment"));
  Json executors = Json::array();
  std::int64_t workers = 0;
  std::int64_t cores = 0;
  std::int64_t busy = 0;
  std::int64_t heap = 0;
  for (const Json& each : FIRELINE_TRY(application.Get("executors"))) {
    const Json executor = ExecutorEntry(each, environment);
    executors.push_back(executor);
    // The driver has cores only in local mode.
    if (executor["cores"] == 0) continue;
    ++workers;
    cores += AmountIn(executor, "cores");
    busy += AmountIn(executor, "running_tasks");
    heap = AmountIn(executor, "heap_bytes");
    const double collecting = static_cast<double>(AmountIn(executor, "gc_ms")) /
                              std::max(executor["task_ms"].get<double>(), 1.0);
    if (collecting > kHeavyCollection && executor["gc_ms"] > 1000) {
      summary["findings"].push_back(
          fmt::format("executor {} spends {:.0f}% of its time collecting garbage",
                      WordsIn(executor, "id"), 100 * collecting));
    }
  }
  summary["findings"].push_back(
      workers == 0
          ? "there is no executor; under dynamic allocation they come with the work"
          : fmt::format("{} with a heap of {} each, and {} of {} busy",
                        Counted(workers, "executor"), InBytes(heap), busy, Counted(cores, "core")));
  summary["executors"] = executors;
  return {};
}

}  // namespace fireline::cluster
