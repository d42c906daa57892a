#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/calendar.h"
#include "core/clock.h"
#include "core/text.h"
#include "server/agent_report.h"
#include "server/routes/registry_terms.h"
#include "server/routes/routes.h"
#include "store/deliveries.h"

namespace fireline::server {
namespace {

Refusable<std::optional<Receipt>> ReceiptOf(const Call& call) {
  const std::optional<std::string> key = call.Header("Idempotency-Key");
  if (!key) return std::nullopt;
  FIRELINE_TRY(CheckName("Idempotency-Key", *key));
  // With sorted keys and no layout, so that a body which was written anew is still the same.
  const std::string text = nlohmann::json(call.body).dump();
  return Receipt{*key, fmt::format("{:016x}", XXH64(text.data(), text.size(), 0))};
}

Refusable<std::int64_t> RunTimeOf(const Call& call) {
  const std::optional<std::string> text = call.Header("Fireline-Run-Time");
  if (!text) return MicrosNow();
  const bool has_day = text->size() >= 10 && (*text)[4] == '-';
  if (const std::optional<std::int64_t> at = ParseTimestamp(*text); at && has_day) return *at;
  return Refuse(400, "Fireline-Run-Time must be a time such as 2031-06-10T12:00:00Z, not {}",
                Quoted(*text));
}

/// What a save is of, or the delivery that it repeats.
struct SaveTarget {
  std::optional<Delivery> earlier;
  RegisteredTable table;
  TableSuite suite;
};

Refusable<SaveTarget> FindTarget(FileStore& store, const Json& body,
                                 const std::optional<Receipt>& receipt) {
  SaveTarget target;
  if (receipt) target.earlier = FIRELINE_TRY(FindDelivery(store, *receipt));
  if (target.earlier) return target;
  Registry registry(store.database());
  target.table = FIRELINE_TRY(TableWithId(registry, *IntegerIn(body, "table_id")));
  const std::int64_t suite_id = *IntegerIn(body, "test_suite_id");
  const std::optional<std::string> name = FIRELINE_TRY(registry.SuiteName(suite_id));
  if (!name) return Refuse(404, "no suite has the id {}", suite_id);
  // The suite may have been removed while the agent ran it.
  std::vector<TableSuite> suites = FIRELINE_TRY(registry.Suites(target.table.ids.table, suite_id));
  target.suite =
      suites.empty() ? TableSuite{.name = *name, .document = "[]"} : std::move(suites.front());
  return target;
}

Reply Acknowledge(const Delivery& delivery) {
  if (delivery.kind == Delivery::Kind::kKeyInUse)
    return Refuse(422, "this Idempotency-Key came with other results, those of run {}",
                  delivery.run);
  const bool is_repeat = delivery.kind == Delivery::Kind::kRepeat;
  const std::string data = JsonObject()
                               .CountIfAny("run_id", delivery.run)
                               .ValueIfAny("repeated", Value::Boolean(is_repeat))
                               .ToString();
  return JsonResponse(JsonObject().Json("data", data).ToString(), is_repeat ? 200 : 201);
}

Reply SaveResults(const Call& call, Services& services) {
  const std::optional<Receipt> receipt = FIRELINE_TRY(ReceiptOf(call));
  const std::int64_t at = FIRELINE_TRY(RunTimeOf(call));
  const std::string execution = TextIn(call.body, "execution_type").value_or("MANUAL");
  FIRELINE_TRY(CheckName("execution_type", execution));
  const SaveTarget target = FIRELINE_TRY(
      services.store.Read([&](FileStore& store) { return FindTarget(store, call.body, receipt); }));
  if (target.earlier) return Acknowledge(*target.earlier);

  Report report = FIRELINE_TRY(ReportOfResults(call.body["results"], target.suite, at));
  report.source = target.table.name.ToString();
  report.engine = "agent";
  const RunKey key{
      target.table.dataset, at, {{"suite", target.suite.name}, {"execution", execution}}};
  return services.store.Write([&](FileStore& store) -> Reply {
    return Acknowledge(FIRELINE_TRY(Deliver(store, key, report, receipt)));
  });
}

}  // namespace

void AddSaveRoute(Routes& routes, Services& services) {
  const Properties event = {
      {"expectation_config", kObject, "", kOptional, {{"expectation_type"}, {"kwargs", kObject}}},
      {"result", kObject, "As Great Expectations gives it"},
      {"exception_info", kObject}};
  const Properties result = {{"assertion_mapping_id", kInteger, "As the config gave it"},
                             {"assertion_name", kString, "The expectation's type", kRequired},
                             {"status", kString, "SUCCESS, FAILURE or SKIPPED", kRequired},
                             {"run_event", kObject, "", kRequired, event}};
  routes.push_back(
      {.method = "POST",
       .path = "/api/v1/spark/save-results",
       .summary = "Keep an agent's results of one suite on one table, as a run",
       .headers = {{"Idempotency-Key", kString, "A save that repeats it is stored only once"},
                   {"Fireline-Run-Time", kString, "When the suite ran; now by default"}},
       .body = Properties{{"table_id", kInteger, "", kRequired},
                          {"test_suite_id", kInteger, "", kRequired},
                          {"execution_type", kString, "MANUAL, the default, or SCHEDULED"},
                          {"results", kArray, "", kRequired, result}},
       .allows_unknown = true,
       .statuses = {200, 201},
       .answer = {{"data",
                   kObject,
                   "",
                   kRequired,
                   {{"run_id", kInteger, "", kRequired}, {"repeated", kBoolean, "", kRequired}}}},
       .handle = [&](const Call& call) { return SaveResults(call, services); }});
}

}  // namespace fireline::server
