#include <algorithm>
#include <cstdio>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/connection_flags.h"
#include "cli/detach.h"
#include "cli/json_output.h"
#include "cli/output.h"
#include "cli/scq_command.h"
#include "core/calendar.h"
#include "core/clock.h"
#include "jobs/control.h"
#include "jobs/log.h"
#include "report/json_writer.h"

namespace fireline::cli {
namespace {

constexpr const char* kJobsExamples = R"(  @ query 'SELECT count(*) FROM sales.orders' --detach
  @ jobs list --format table
  @ jobs wait j-20310610-140000-9f2c --timeout 10m
  @ jobs logs j-20310610-140000-9f2c --full

Jobs are kept in $SCQ_JOBS_DIR, or ~/.spark-connect-cli/jobs. An unknown id is exit code 4.)";

class JobsCommand : public JsonCommand {
 public:
  explicit JobsCommand(CLI::App& program)
      : JsonCommand(program, "jobs", "Follow, wait for and cancel detached jobs", kJobsExamples) {
    parser().require_subcommand(0, 1);
    AddRowFormatFlag(parser(), format_);
    AcceptRemote(parser());
    Add("list", "List the jobs, newest first", &JobsCommand::List);
    AddWithId("status", "Print all that is known of a job", &JobsCommand::Show);
    CLI::App& logs = AddWithId("logs", "Print the end of a job's output", &JobsCommand::Logs);
    logs.add_option("--tail", tail_, "How many lines; 40 by default")
        ->check(CLI::NonNegativeNumber.description(""))
        ->type_name("N");
    logs.add_flag("--full", full_, "All of it");
    AddWithId("wait", "Wait until a job is over, and exit as it did", &JobsCommand::Wait)
        .add_option("--timeout", timeout_, "Give up after this long, and leave the job running")
        ->type_name("DURATION");
    AddWithId("cancel", "Stop a job, and its work on the server", &JobsCommand::Cancel);
    Add("prune", "Remove the jobs that ended long ago", &JobsCommand::Prune)
        .add_option("--keep-days", keep_days_, "7 by default")
        ->check(CLI::Range(0.0, 100'000.0).description(""))
        ->type_name("DAYS");
  }

  Result<ExitCode> Run() override {
    const auto chosen =
        std::ranges::find_if(verbs_, [](const Verb& verb) { return verb.parser->parsed(); });
    const Action action = (chosen == verbs_.end() ? verbs_.front() : *chosen).action;
    return (this->*action)(FIRELINE_TRY(OpenRegistry()));
  }

 private:
  using Action = Result<ExitCode> (JobsCommand::*)(const jobs::Registry&) const;
  struct Verb {
    const CLI::App* parser;
    Action action;
  };

  CLI::App& Add(const char* name, const char* summary, Action action) {
    CLI::App& verb = *parser().add_subcommand(name, summary)->fallthrough();
    verbs_.push_back({&verb, action});
    return verb;
  }

  CLI::App& AddWithId(const char* name, const char* summary, Action action) {
    CLI::App& verb = Add(name, summary, action);
    verb.add_option("ID", id_, "As the job's command printed it")->required()->type_name("");
    return verb;
  }

  [[nodiscard]] Result<ExitCode> List(const jobs::Registry& registry) const {
    const jobs::Registry::Listing listing = FIRELINE_TRY(registry.List());
    for (const std::string& fault : listing.faults)
      std::fputs((JsonObject().Text("warning", fault).ToString() + '\n').c_str(), stderr);
    const RowFormat format = RowFormatNamed(format_);
    std::vector<Json> entries;
    for (const auto& [job, record] : listing.jobs) {
      Json& entry = entries.emplace_back(Json{{"id", job.id()}});
      for (const char* field :
           {"kind", "state", "source", "target", "submitted_at", "source_rows", "written_rows"})
        entry[field] = MemberOf(record, field);
      if (IsTabular(format)) entry["written"] = MemberOf(record, "written_rows");
    }
    if (!IsTabular(format)) return PrintDocument({{"jobs", entries}});
    const std::vector<std::string> columns = {"id", "kind", "state", "source", "written"};
    return PrintObjects(entries, columns, format);
  }

  [[nodiscard]] Result<ExitCode> Show(const jobs::Registry& registry) const {
    return PrintDocument(FIRELINE_TRY(registry.Find(id_).and_then(jobs::Reconcile)));
  }

  [[nodiscard]] Result<ExitCode> Logs(const jobs::Registry& registry) const {
    FIRELINE_TRY(jobs::CopyLog(FIRELINE_TRY(registry.Find(id_)),
                               full_ ? std::nullopt : std::optional(tail_), WriteStandardOutput));
    return kPassed;
  }

  [[nodiscard]] Result<ExitCode> Wait(const jobs::Registry& registry) const {
    std::optional<std::int64_t> patience;
    if (!timeout_.empty()) patience = FIRELINE_TRY(TimeLimit("--timeout", timeout_));
    const Json record = FIRELINE_TRY(jobs::Await(FIRELINE_TRY(registry.Find(id_)), patience));
    FIRELINE_TRY(PrintDocument(record));
    if (!jobs::IsOver(record)) {
      return std::unexpected(
          Error{ErrorKind::kJob, fmt::format("{} is still running after {}", id_, timeout_), true});
    }
    if (record["state"] == "succeeded") return kPassed;
    const Json& code = MemberOf(record, "exit_code");
    const bool has_exited = record["state"] == "failed" && code > 0 && code <= 255;
    return has_exited ? code.get<ExitCode>() : kJobControl;
  }

  [[nodiscard]] Result<ExitCode> Cancel(const jobs::Registry& registry) const {
    const jobs::Job job = FIRELINE_TRY(registry.Find(id_));
    Json record = FIRELINE_TRY(jobs::Reconcile(job));
    const bool was_over = jobs::IsOver(record);
    if (!was_over) record = FIRELINE_TRY(jobs::Cancel(job));
    Json answer = {{"id", job.id()}, {"state", record["state"]}};
    if (was_over || record["state"] != "cancelled") answer["message"] = "the job was already over";
    return PrintDocument(answer);
  }

  [[nodiscard]] Result<ExitCode> Prune(const jobs::Registry& registry) const {
    const auto age = static_cast<std::int64_t>(keep_days_ * kMicrosPerDay);
    const std::vector<std::string> removed = FIRELINE_TRY(registry.Prune(MicrosNow() - age));
    return PrintDocument({{"pruned", removed.size()}, {"ids", removed}});
  }

  std::vector<Verb> verbs_;
  std::string format_ = "jsoneachrow";
  std::string id_;
  std::int64_t tail_ = 40;
  bool full_ = false;
  std::string timeout_;
  double keep_days_ = 7;
};

}  // namespace

std::unique_ptr<Command> MakeJobsCommand(CLI::App& program) {
  return std::make_unique<JobsCommand>(program);
}

}  // namespace fireline::cli
