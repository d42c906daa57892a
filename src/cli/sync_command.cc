#include <limits>
#include <tuple>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/connection_flags.h"
#include "cli/detach.h"
#include "cli/flag_values.h"
#include "cli/output.h"
#include "cli/scq_command.h"
#include "cli/settings.h"
#include "cli/stop_requests.h"
#include "core/clock.h"
#include "core/text.h"
#include "fireline/check.h"
#include "sync/sync.h"

namespace fireline::cli {
namespace {

constexpr const char* kSyncExamples =
    R"(  export SCQ_CH_JDBC='jdbc:clickhouse://ch:8123/sales?user=loader&password=…'
  @ sync sales.orders --order-by 'day, id'
  @ sync sales.orders --where "day = '2031-06-10'" --suite orders.yaml
  @ jobs wait j-20310610-140000-9f2c)";

/// Logs a step, and puts what is known so far into the job's record.
void NoteSyncStep(const jobs::Job& job, std::string_view step, const sync::SyncProgress& progress) {
  std::ignore =
      WriteStandardOutput(fmt::format("{} {}\n", jobs::RecordTime(MicrosNow()), Printable(step)));
  std::ignore = job.Update([&](jobs::Record& record) {
    if (progress.source_rows) record["source_rows"] = *progress.source_rows;
    if (progress.written_rows) record["written_rows"] = *progress.written_rows;
    if (progress.partitions) record["partitions"] = *progress.partitions;
    if (!progress.ddl.empty()) record["ddl"] = progress.ddl;
    if (!progress.warnings.empty()) record["warnings"] = progress.warnings;
  });
}

class SyncCommand : public JsonCommand {
 public:
  SyncCommand(CLI::App& program, const Invocation& invocation)
      : JsonCommand(program, "sync", "Copy a Spark table to ClickHouse, as a job", kSyncExamples),
        invocation_(invocation) {
    const auto add = [&](const char* flag, auto& target, const char* value, const char* help) {
      return parser().add_option(flag, target, help)->type_name(value);
    };
    add("SOURCE", options_.source, "", "Such as sales.orders")->required();
    add("--remote", options_.remote, "URL", "sc://HOST:PORT; or $SPARK_REMOTE");
    add("--to", to_, "NAME", "clickhouse, the only kind of target")->check(OneOf({to_}));
    add("--ch-jdbc", options_.jdbc_url, "URL", "Or $SCQ_CH_JDBC, the better place for a password");
    add("--ch-driver", options_.driver, "CLASS", "Or $SCQ_CH_DRIVER; ClickHouse's own by default");
    add("--target", options_.target, "DB.TABLE", "The last part of SOURCE by default");
    add("--where", options_.where, "SQL", "Copy only these rows");
    add("--limit", options_.limit, "N", "Copy at most so many; 0 is all")
        ->check(CLI::NonNegativeNumber.description(""));
    add("--suite", suite_, "FILE", "Copy only if those rows pass this suite")->check(RefuseEmpty);
    add("--param", parameters_, "K=V", "Fill ${K} in the suite")
        ->take_all()
        ->allow_extra_args(false);
    add("--mode", mode_, "MODE",
        "single, parallel, or auto: parallel from $SCQ_AUTO_THRESHOLD rows")
        ->check(OneOf({"auto", "single", "parallel"}));
    add("--num-partitions", partitions_, "N", "Parallel writers; or $SCQ_NUM_PARTITIONS, or 8");
    add("--batchsize", batch_size_, "N", "Rows in an insert; or $SCQ_BATCHSIZE, or 100000");
    add("--order-by", options_.order_by, "KEYS", "The sorting key of a table that has to be made");
    add("--engine", options_.table_engine, "ENGINE", "Its ClickHouse engine; MergeTree by default");
    parser().add_option("--format")->group("");
    connection_.AddTo(parser());
  }

  Result<ExitCode> Run() override {
    const sync::Sync sync = FIRELINE_TRY(sync::Sync::Plan(FIRELINE_TRY(Options())));
    // scq's scripts learn of this from the job.
    if (!invocation_.as_scq) FIRELINE_TRY(RequireUrl(sync));
    const CheckOptions check = FIRELINE_TRY(CheckOf(sync));
    const std::optional<std::int64_t> timeout = FIRELINE_TRY(connection_.Timeout());
    const jobs::Record fields = {
        {"kind", "sync"}, {"source", options_.source}, {"target", sync.options().target},
        {"to", to_},      {"source_rows", nullptr},    {"written_rows", nullptr}};
    return RunAsJob(invocation_, fields, [&](const jobs::Job& job) {
      const StopRequests stops(timeout);
      return Work(sync, check, job, stops.token()).transform_error([&](const Error& error) {
        // Another try would append the same rows again.
        const std::string cause = stops.Explain(error).message;
        return Error{error.kind, cause == error.message ? cause : cause + ": " + error.message};
      });
    });
  }

 private:
  static Status RequireUrl(const sync::Sync& sync) {
    if (sync.options().jdbc_url.starts_with("jdbc:")) return {};
    return UsageError("sync needs a URL such as jdbc:clickhouse://HOST:8123/DB in $SCQ_CH_JDBC");
  }

  static Result<ExitCode> Work(const sync::Sync& sync, CheckOptions check, const jobs::Job& job,
                               const std::stop_token& stop) {
    FIRELINE_TRY(RequireUrl(sync));
    if (!check.suite_file.empty()) {
      check.stop = stop;
      const Report report = FIRELINE_TRY(Check(check));
      FIRELINE_TRY(WriteStandardOutput(RenderTable(report, false)));
      if (ExitCodeOf(report.status) != kPassed) {
        NoteSyncStep(job, "the check did not pass, so nothing was written", {.written_rows = 0});
        return ExitCodeOf(report.status);
      }
    }
    FIRELINE_TRY(sync.Run(std::bind_front(NoteSyncStep, job), stop));
    return kPassed;
  }

  [[nodiscard]] Result<sync::SyncOptions> Options() const {
    sync::SyncOptions options = options_;
    options.remote = RemoteOf(options_.remote);
    options.connection = FIRELINE_TRY(connection_.Options());
    options.connection.keep_server_settings = invocation_.as_scq;
    options.jdbc_url = SettingOf(options_.jdbc_url, "SCQ_CH_JDBC");
    options.driver =
        SettingOf(options_.driver, "SCQ_CH_DRIVER", "com.clickhouse.jdbc.ClickHouseDriver");
    options.batch_size =
        FIRELINE_TRY(NumberSetting("--batchsize", batch_size_, "SCQ_BATCHSIZE", 100'000));
    options.partitions =
        FIRELINE_TRY(NumberSetting("--num-partitions", partitions_, "SCQ_NUM_PARTITIONS", 8));
    if (options.batch_size < 1 || options.partitions < 1)
      return UsageError("the batch size and the number of partitions must be at least 1");
    if (mode_ == "single") options.parallel_from = std::numeric_limits<std::int64_t>::max();
    if (mode_ == "auto")
      options.parallel_from = FIRELINE_TRY(NumberSetting("", "", "SCQ_AUTO_THRESHOLD", 1'000'000));
    return options;
  }

  [[nodiscard]] Result<CheckOptions> CheckOf(const sync::Sync& sync) const {
    CheckOptions check;
    check.suite_file = suite_;
    check.engine = sync.options().remote;
    check.connection = sync.options().connection;
    if (options_.where.empty()) {
      check.source = options_.source;
    } else {
      check.query = sync.filtered_query();
    }
    check.parameters = FIRELINE_TRY(ParametersOfFlags(parameters_));
    return check;
  }

  const Invocation& invocation_;
  sync::SyncOptions options_;
  ConnectionFlags connection_;
  std::string to_ = "clickhouse";
  std::string mode_ = "auto";
  std::string partitions_;
  std::string batch_size_;
  std::string suite_;
  std::vector<std::string> parameters_;
};

}  // namespace

std::unique_ptr<Command> MakeSyncCommand(CLI::App& program, const Invocation& invocation) {
  return std::make_unique<SyncCommand>(program, invocation);
}

}  // namespace fireline::cli
