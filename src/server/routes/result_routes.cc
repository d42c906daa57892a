#include "core/calendar.h"
#include "core/text.h"
#include "report/history/metric_series.h"
#include "report/history/run_list.h"
#include "server/routes/routes.h"
#include "store/metric_selection.h"

// These answer with the JSON of `fireline history`.

namespace fireline::server {
namespace {

Refusable<std::optional<std::int64_t>> TimeOfParameter(const Call& call, std::string_view name) {
  const std::optional<std::string> text = call.Text(name);
  if (!text) return std::nullopt;
  const std::optional<std::int64_t> at = ParseTimestamp(*text);
  if (!at) return Refuse(400, "{} must be a date or a time, not {}", name, Quoted(*text));
  const bool to_days_end = name == "until" && text->find_first_of(" T:") == std::string::npos;
  return *at + (to_days_end ? kMicrosPerDay - 1 : 0);
}

Refusable<RunFilter> FilterOfCall(const Call& call) {
  RunFilter filter{.dataset = call.Text("dataset"), .last = call.Integer("last")};
  filter.from = FIRELINE_TRY(TimeOfParameter(call, "since"));
  filter.to = FIRELINE_TRY(TimeOfParameter(call, "until"));
  for (const std::string& tag : call.Texts("tag")) {
    const std::size_t equals = tag.find('=');
    if (equals == std::string::npos) return Refuse(400, "tag must be K=V, not {}", Quoted(tag));
    filter.tags[tag.substr(0, equals)] = tag.substr(equals + 1);
  }
  return filter;
}

/// The store calls it bad usage to ask for what it lacks.
template <class T>
Refusable<T> OrNotFound(Result<T> found) {
  if (found || found.error().kind != ErrorKind::kUsage) return found;
  return Refuse(404, "{}", found.error().message);
}

Reply ListDatasets(const Call& /*call*/, FileStore& store) {
  std::vector<std::string> names;
  for (const std::string& name : FIRELINE_TRY(store.Datasets())) names.push_back(JsonString(name));
  return JsonResponse(HistoryJson().Json("datasets", JsonArray(names, 2)).ToString(0));
}

Reply ListRuns(const Call& call, FileStore& store) {
  return JsonResponse(RenderRunsJson(FIRELINE_TRY(store.List(FIRELINE_TRY(FilterOfCall(call))))));
}

Reply ShowRun(const Call& call, FileStore& store) {
  const std::optional<std::int64_t> id = ParseId(call.path.at("run"));
  if (!id) return Refuse(400, "a run is given by its id, not {}", Quoted(call.path.at("run")));
  return JsonResponse(RenderJson(FIRELINE_TRY(OrNotFound(store.Load(*id))).report));
}

Reply ShowSeries(const Call& call, FileStore& store) {
  const RunFilter filter = FIRELINE_TRY(FilterOfCall(call));
  const MetricSelector selector{call.Text("name").value_or(""), call.Text("column"),
                                call.Text("where"), call.Text("variant")};
  std::vector<MetricSeries> metrics;
  for (const Metric& metric : FIRELINE_TRY(OrNotFound(SelectMetrics(store, selector, filter))))
    metrics.emplace_back(metric, FIRELINE_TRY(store.Series(metric, filter)));
  return JsonResponse(RenderSeriesJson(*filter.dataset, metrics));
}

}  // namespace

void AddResultRoutes(Routes& routes, Services& services) {
  const auto reading = [&services](Reply (*work)(const Call&, FileStore&)) {
    return [&services, work](const Call& call) {
      return services.store.Read([&](FileStore& store) { return work(call, store); });
    };
  };
  const Properties filter = {{"dataset"},
                             {"tag", kArray, "K=V, which a run must have"},
                             {"since", kString, "Only runs from this time on"},
                             {"until", kString, "Only runs up to this time, or this day's end"},
                             {"last", kInteger, "Only this many of the newest runs"}};
  Properties series = filter;
  series.front().need = kRequired;
  series.append_range(Properties{{"name", kString, "Such as Size or mean; all by default"},
                                 {"column"},
                                 {"where"},
                                 {"variant"}});
  const Property version{"version", kInteger, "", kRequired};
  routes.push_back({.method = "GET",
                    .path = "/api/v1/datasets",
                    .summary = "The names of the histories",
                    .answer = {version, {"datasets", kArray, "", kRequired}},
                    .handle = reading(ListDatasets)});
  routes.push_back({.method = "GET",
                    .path = "/api/v1/runs",
                    .summary = "Runs, oldest first, as 'history list' gives them",
                    .query = filter,
                    .answer = {version, {"runs", kArray, "", kRequired}},
                    .handle = reading(ListRuns)});
  routes.push_back({.method = "GET",
                    .path = "/api/v1/runs/{run}",
                    .summary = "A run's report, as 'history show' gives it",
                    .answer = {version,
                               {"status", kString, "pass, warn, fail or error", kRequired},
                               {"results", kArray, "", kRequired},
                               {"metrics", kArray, "", kRequired}},
                    .handle = reading(ShowRun)});
  routes.push_back({.method = "GET",
                    .path = "/api/v1/series",
                    .summary = "Metrics over time, as 'history metric' gives them",
                    .query = series,
                    .answer = {version, {"metrics", kArray, "", kRequired}},
                    .handle = reading(ShowSeries)});
}

}  // namespace fireline::server
