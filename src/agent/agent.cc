#include "agent/agent.h"

#include <ranges>
#include <semaphore>

#include "agent/submission.h"
#include "core/error.h"
#include "core/parallel.h"

namespace fireline::agent {
namespace {

/// A suite's results between the spool and the service.
struct Parcel {
  SuiteRun* suite = nullptr;
  Submission submission;
  Result<std::filesystem::path> file;
};

Delivery Deliver(const Parcel& parcel, const Service& service, const Spool& spool) {
  const std::string& suite = parcel.submission.suite;
  if (parcel.file) return spool.Send(*parcel.file, suite);
  // A full disk is no reason to keep results from a service that would take them.
  const SaveOutcome outcome = service.Save(parcel.submission);
  if (outcome.kind == SaveOutcome::Kind::kSaved) return {suite};
  return {suite, Delivery::State::kLost,
          fmt::format("{}; the results are lost: {}", outcome.reason, parcel.file.error().message)};
}

using SaveSlots = std::counting_semaphore<kMostAtOnce>;

AgentRun RunAndSaveTable(const TableConfig& table, const AgentOptions& options,
                         const Service& service, const Spool& spool, SaveSlots& slots) {
  TableResults results = RunTable(table, options.engines, options.now);
  AgentRun run{.is_malformed = results.is_malformed};
  for (const std::string& note : results.notes)
    run.notes.push_back(fmt::format("{}: {}", table.name.table, note));
  for (const auto& [suite, own] : std::views::zip(table.suites, results.suites))
    run.suites.push_back({suite.key, std::move(own)});

  // All are on disk before the first is sent.
  std::vector<Parcel> parcels;
  for (const auto& [config, suite] : std::views::zip(table.suites, run.suites)) {
    if (!suite.results) continue;
    if (config.table_id.is_null()) {
      run.notes.push_back(suite.key + ": not saved, as the config gives no table_id");
      continue;
    }
    Parcel& parcel = parcels.emplace_back(
        &suite, SubmissionOf(table, config, *suite.results, options.execution_type, options.now));
    parcel.file = spool.Add(parcel.submission);
    if (!parcel.file) run.notes.push_back(suite.key + ": " + parcel.file.error().message);
  }
  ParallelFor(parcels.size(), kMostAtOnce, [&](std::size_t i) {
    slots.acquire();
    const std::unique_ptr<SaveSlots, void (*)(SaveSlots*)> held(
        &slots, [](SaveSlots* taken) { taken->release(); });
    parcels[i].suite->delivery = Deliver(parcels[i], service, spool);
  });
  return run;
}

}  // namespace

AgentRun RunAndSave(std::span<const TableConfig> tables, const AgentOptions& options,
                    const Service& service, const Spool& spool) {
  SaveSlots slots(kMostAtOnce);
  std::vector<AgentRun> runs(tables.size());
  ParallelFor(tables.size(), kMostAtOnce, [&](std::size_t i) {
    runs[i] = RunAndSaveTable(tables[i], options, service, spool, slots);
  });
  AgentRun whole;
  for (AgentRun& run : runs) {
    whole.suites.append_range(run.suites | std::views::as_rvalue);
    whole.notes.append_range(run.notes);
    whole.is_malformed = whole.is_malformed || run.is_malformed;
  }
  return whole;
}

}  // namespace fireline::agent
