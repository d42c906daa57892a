#include "report/history/run_list.h"

#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/text.h"
#include "report/text_grid.h"

namespace fireline {
namespace {

constexpr int kHistoryJsonVersion = 1;

std::string RunsOfOneDataset(const std::vector<RunSummary>& runs, const Painter& paint) {
  const bool daily =
      std::ranges::all_of(runs, [](const RunSummary& run) { return IsMidnight(run.key.at); });
  TextGrid grid({{"run", true},
                 {daily ? "day" : "time (UTC)"},
                 {"status"},
                 {"rows", true},
                 {"rules"},
                 {"tags"},
                 {""}});
  for (const RunSummary& run : runs) {
    const bool is_imported = run.engine == kImportedEngine;
    grid.Add({std::to_string(run.id), RunTimePhrase(run.key.at, daily),
              is_imported ? paint.Faint("imported") : paint.Label(run.status),
              is_imported && run.rows == 0 ? "" : WithCommas(run.rows),
              VerdictsPhrase(run.verdicts), TagsPhrase(run.key.tags),
              run.excluded ? paint.Faint("excluded") : ""});
  }
  return fmt::format("{}  {}\n\n{}", paint.Bold(Printable(runs.front().key.dataset)),
                     paint.Faint(Counted(std::ssize(runs), "run")), grid.ToString(paint));
}

}  // namespace

std::string VerdictsPhrase(const VerdictCounts& counts) {
  std::vector<std::string> parts;
  if (counts.passed > 0) parts.push_back(WithCommas(counts.passed) + " passed");
  if (counts.failed > 0) parts.push_back(WithCommas(counts.failed) + " failed");
  if (counts.warnings > 0) parts.push_back(Counted(counts.warnings, "warning"));
  if (counts.errors > 0) parts.push_back(Counted(counts.errors, "error"));
  if (counts.skipped > 0) parts.push_back(WithCommas(counts.skipped) + " skipped");
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string TagsPhrase(const Tags& tags) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : tags) pairs.push_back(Printable(name + '=' + value, 40));
  return fmt::format("{}", fmt::join(pairs, " "));
}

std::string RenderRuns(std::span<const RunSummary> runs, bool colour) {
  if (runs.empty()) return "No runs.\n";
  std::map<std::string, std::vector<RunSummary>> datasets;
  for (const RunSummary& run : runs) datasets[run.key.dataset].push_back(run);
  std::vector<std::string> tables;
  for (const auto& [name, its_runs] : datasets)
    tables.push_back(RunsOfOneDataset(its_runs, Painter(colour)));
  return fmt::format("{}", fmt::join(tables, "\n"));
}

std::string RenderRunsJson(std::span<const RunSummary> runs, std::span<const std::string> notes) {
  return HistoryJson()
             .Json("runs", JsonList(runs, RunJson, 2))
             .Json("notes", JsonList(notes, JsonString, 2))
             .ToString(0) +
         '\n';
}

std::string RunJson(const RunSummary& run) {
  JsonObject tags;
  for (const auto& [name, value] : run.key.tags) tags.Text(name, value);
  return JsonObject()
      .CountIfAny("id", run.id)
      .Text("dataset", run.key.dataset)
      .Text("at", FormatInstant(run.key.at))
      .Json("tags", tags.ToString())
      .Text("status", ToString(run.status))
      .Text("suite", run.suite)
      .Text("source", run.source)
      .Text("engine", run.engine)
      .CountIfAny("rows", run.rows)
      .CountIfAny("passed", run.verdicts.passed)
      .CountIfAny("failed", run.verdicts.failed)
      .CountIfAny("warnings", run.verdicts.warnings)
      .CountIfAny("errors", run.verdicts.errors)
      .CountIfAny("skipped", run.verdicts.skipped)
      .ValueIfAny("excluded", Value::Boolean(run.excluded))
      .ToString();
}

JsonObject HistoryJson() { return JsonObject().CountIfAny("version", kHistoryJsonVersion); }

std::string RunTimePhrase(std::int64_t at, bool day_only) {
  return day_only ? FormatDate(FloorDivide(at, kMicrosPerDay))
                  : FormatTimestamp(at - FloorModulo(at, kMicrosPerSecond));
}

bool IsMidnight(std::int64_t at) { return at % kMicrosPerDay == 0; }

}  // namespace fireline
