#include <exception>

#include "core/text.h"
#include "server/routes/routes.h"
#include "store/store_wire.h"

// The calls of `RunStore`, for `--store URL`.

namespace fireline::server {
namespace {

template <class T>
Refusable<T> WireArgument(const Call& call, const char* name) {
  try {
    return nlohmann::json(call.body[name]).get<T>();
  } catch (const std::exception& error) {
    return Refuse(400, "{} cannot be read: {}", name, Printable(error.what(), 200));
  }
}

template <class T>
Reply WireAnswer(const Result<T>& answer) {
  if (!answer) return std::unexpected(answer.error());
  return JsonResponse(WireText({{"data", *answer}}));
}

/// Reports take a group for a struct without looking.
Refusable<void> CheckGroup(const std::optional<Value>& group) {
  if (!group || (!group->is_null() && group->type().id() == TypeId::kStruct)) return {};
  return Refuse(400, "a group must be a struct");
}

Reply SaveCall(const Call& call, SharedStore& shared) {
  const auto key = FIRELINE_TRY(WireArgument<RunKey>(call, "key"));
  const auto report = FIRELINE_TRY(WireArgument<Report>(call, "report"));
  const auto columns = FIRELINE_TRY(WireArgument<std::vector<StoredColumn>>(call, "columns"));
  for (const Metric& metric : report.metrics) FIRELINE_TRY(CheckGroup(metric.group));
  for (const RuleResult& result : report.results) {
    if (!result.groups) continue;
    for (const GroupResult& each : *result.groups) FIRELINE_TRY(CheckGroup(each.group));
  }
  return shared.Write(
      [&](FileStore& store) { return WireAnswer(store.Save(key, report, columns)); });
}

Reply SetExcludedCall(const Call& call, SharedStore& shared) {
  const auto runs = FIRELINE_TRY(WireArgument<std::vector<std::int64_t>>(call, "runs"));
  const bool excluded = call.body["excluded"].get<bool>();
  return shared.Write([&](FileStore& store) {
    return WireAnswer(store.SetExcluded(runs, excluded).transform([] { return true; }));
  });
}

Reply RemoveCall(const Call& call, SharedStore& shared) {
  const auto filter = FIRELINE_TRY(WireArgument<RunFilter>(call, "filter"));
  return shared.Write([&](FileStore& store) { return WireAnswer(store.Remove(filter)); });
}

Reply DatasetsCall(const Call& /*call*/, SharedStore& shared) {
  return shared.Read([](FileStore& store) { return WireAnswer(store.Datasets()); });
}

Reply ListCall(const Call& call, SharedStore& shared) {
  const auto filter = FIRELINE_TRY(WireArgument<RunFilter>(call, "filter"));
  return shared.Read([&](FileStore& store) { return WireAnswer(store.List(filter)); });
}

Reply LoadCall(const Call& call, SharedStore& shared) {
  const std::int64_t run = *IntegerIn(call.body, "run");
  return shared.Read([&](FileStore& store) { return WireAnswer(store.Load(run)); });
}

Reply MetricsCall(const Call& call, SharedStore& shared) {
  const auto filter = FIRELINE_TRY(WireArgument<RunFilter>(call, "filter"));
  return shared.Read([&](FileStore& store) { return WireAnswer(store.Metrics(filter)); });
}

Reply SeriesCall(const Call& call, SharedStore& shared) {
  const auto metric = FIRELINE_TRY(WireArgument<Metric>(call, "metric"));
  FIRELINE_TRY(CheckGroup(metric.group));
  const auto filter = FIRELINE_TRY(WireArgument<RunFilter>(call, "filter"));
  return shared.Read([&](FileStore& store) { return WireAnswer(store.Series(metric, filter)); });
}

Reply SaveLineageCall(const Call& call, SharedStore& shared) {
  const auto writes = FIRELINE_TRY(WireArgument<std::vector<StoredWrite>>(call, "writes"));
  return shared.Write([&](FileStore& store) {
    return WireAnswer(store.SaveLineage(writes).transform([] { return true; }));
  });
}

Reply LineageCall(const Call& call, SharedStore& shared) {
  return shared.Read(
      [&](FileStore& store) { return WireAnswer(store.Lineage(IntegerIn(call.body, "at"))); });
}

}  // namespace

void AddStoreRoutes(Routes& routes, Services& services) {
  const auto add = [&](std::string_view name, std::string_view summary, Properties arguments,
                       Reply (*work)(const Call&, SharedStore&)) {
    for (Property& argument : arguments) argument.need = kRequired;
    routes.push_back(
        {.method = "POST",
         .path = fmt::format("{}{}", kStoreCallsPath, name),
         .summary = summary,
         .body = std::move(arguments),
         .allows_unknown = true,
         .answer = {{"data", kAny, "", kRequired}},
         .handle = [&services, work](const Call& call) { return work(call, services.store); }});
  };
  const Property filter{"filter", kObject};
  add("save", "For --store URL: save a run, in place of any with its key",
      {{"key", kObject}, {"report", kObject}, {"columns", kArray}}, SaveCall);
  add("set-excluded", "For --store URL: keep runs out of baselines, or let them in",
      {{"runs", kArray}, {"excluded", kBoolean}}, SetExcludedCall);
  add("remove", "For --store URL: remove runs", {filter}, RemoveCall);
  add("datasets", "For --store URL: the datasets", {}, DatasetsCall);
  add("list", "For --store URL: the summaries of runs", {filter}, ListCall);
  add("load", "For --store URL: a whole run", {{"run", kInteger}}, LoadCall);
  add("metrics", "For --store URL: the metrics that runs have", {filter}, MetricsCall);
  add("series", "For --store URL: a metric in each run", {{"metric", kObject}, filter}, SeriesCall);
  add("save-lineage", "For --store URL: save jobs' writes", {{"writes", kArray}}, SaveLineageCall);
  add("lineage", "For --store URL: the writes as of a time", {{"at", kInteger}}, LineageCall);
}

}  // namespace fireline::server
