#include <CLI/CLI.hpp>

#include "cli/connection_flags.h"
#include "cli/history_verb.h"
#include "cli/stop_requests.h"
#include "core/error.h"
#include "core/text.h"
#include "report/json_writer.h"
#include "repository/import.h"

namespace fireline::cli {
namespace {

std::string ImportJson(const repository::ImportCounts& counts) {
  return JsonObject()
             .CountIfAny("added", counts.added)
             .CountIfAny("refreshed", counts.refreshed)
             .CountIfAny("kept", counts.kept)
             .CountIfAny("unread_entries", counts.unread)
             .ToString() +
         '\n';
}

std::string ImportSentences(const repository::ImportCounts& counts) {
  std::string text = fmt::format("Added {}.\n", Counted(counts.added, "run"));
  if (counts.refreshed > 0)
    text += fmt::format("Refreshed {} imported before.\n", Counted(counts.refreshed, "run"));
  if (counts.kept > 0)
    text += fmt::format("Kept {} that a check had saved.\n", Counted(counts.kept, "run"));
  if (counts.unread > 0)
    text += fmt::format("Passed over {} of unknown form.\n", Counted(counts.unread, "metric"));
  return text;
}

class ImportVerb : public HistoryVerb {
 public:
  ImportVerb(CLI::App& history, HistoryFlags& flags)
      : HistoryVerb(history, flags, "import", "Copy the runs of a Deequ repository into a store") {
    parser()
        .add_option("REPOSITORY,--repository", options_.repository, "Its JSON file, or table:NAME")
        ->required()
        ->type_name("");
    parser()
        .add_option("--engine", options_.engine, "The Spark that has the table: sc://HOST:PORT")
        ->type_name("URL");
    flags.AddDatasetTo(parser());
    flags.AddPeriodTo(parser());
    connection_.AddTo(parser());
  }

  Result<ExitCode> Run() override {
    if (flags().store().empty()) return UsageError("--store is required (see --help)");
    options_.store = flags().store();
    options_.store_connection = FIRELINE_TRY(StoreConnection(options_.store));
    options_.filter = FIRELINE_TRY(flags().Filter());
    options_.connection = FIRELINE_TRY(connection_.Options());
    const StopRequests stops(FIRELINE_TRY(connection_.Timeout()));
    options_.stop = stops.token();
    const Result<repository::ImportCounts> counts = repository::Import(options_);
    if (!counts) return std::unexpected(stops.Explain(counts.error()));
    return Print(flags().json() ? ImportJson(*counts) : ImportSentences(*counts));
  }

 private:
  repository::ImportOptions options_{.engine = "local"};
  ConnectionFlags connection_;
};

}  // namespace

std::unique_ptr<HistoryVerb> MakeImportVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<ImportVerb>(history, flags);
}

}  // namespace fireline::cli
