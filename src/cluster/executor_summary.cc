#include <algorithm>
#include <charconv>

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

std::string SettingIn(const Json& environment, std::string_view name) {
  for (const Json& pair : MemberOf(environment, "sparkProperties")) {
    if (pair.is_array() && pair.size() == 2 && pair[0] == name && pair[1].is_string())
      return AsciiLower(TrimBlanks(pair[1].get<std::string>()));
  }
  return "";
}

/// A size such as `4g` or `512mb`. Without a unit it is in MiB.
std::int64_t SizeOr(const std::string& text, std::int64_t otherwise) {
  std::uint32_t number = 0;
  const auto [unit, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::size_t power = *unit == '\0' ? 2 : std::string_view("bkmgt").find(*unit);
  if (failure != std::errc() || power == std::string_view::npos) return otherwise;
  return std::int64_t{number} << (10 * power);
}

/// Spark's `maxMemory` is only the storage pool, so the heap comes from the settings.
Json ExecutorEntry(const Json& executor, const Json& environment) {
  const std::string role = WordsIn(executor, "id") == "driver" ? "driver" : "executor";
  const auto setting = [&](const char* name) {
    return SettingIn(environment, "spark." + role + name);
  };
  const std::int64_t heap = SizeOr(setting(".memory"), kDefaultHeap);
  const std::string given_factor = setting(".memoryOverheadFactor");
  double factor = 0.1;
  std::from_chars(given_factor.data(), given_factor.data() + given_factor.size(), factor);
  const std::int64_t usual_overhead =
      std::max<std::int64_t>(SizeOr(setting(".minMemoryOverhead"), kLeastOverhead),
                             std::llround(factor * static_cast<double>(heap)));
  const Json& peaks = MemberOf(executor, "peakMemoryMetrics");
  return {{"id", WordsIn(executor, "id")},
          {"cores", AmountIn(executor, "totalCores")},
          {"running_tasks", AmountIn(executor, "activeTasks")},
          {"failed_tasks", AmountIn(executor, "failedTasks")},
          {"heap_bytes", heap},
          {"overhead_bytes", SizeOr(setting(".memoryOverhead"), usual_overhead)},
          {"peak_heap_bytes", MemberOf(peaks, "JVMHeapMemory")},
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
