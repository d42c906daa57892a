#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/json_output.h"
#include "cli/output.h"
#include "cli/scq_command.h"
#include "cli/settings.h"
#include "cluster/application.h"
#include "cluster/summary.h"
#include "cluster/yarn.h"
#include "core/error.h"

namespace fireline::cli {
namespace {

constexpr const char* kExecExamples = R"(  @ exec summary --ui http://driver:4040 --format table
  @ exec 'stages?status=active' --rm http://rm:8088
  @ exec 'stages/12/0/taskSummary?quantiles=0.5,0.95,1.0')";
constexpr const char* kClusterExamples =
    R"(  @ cluster 'apps?states=RUNNING' --rm http://rm:8088 --format table
  @ cluster queues
  @ cluster nodes --format csv
  @ cluster metrics)";

/// What `exec` and `cluster` share.
class RestCommand : public JsonCommand {
 public:
  RestCommand(CLI::App& program, const char* name, const char* summary, std::string_view examples,
              const char* path_help)
      : JsonCommand(program, name, summary, examples) {
    parser().add_option("PATH", path_, path_help)->type_name("");
    parser()
        .add_option("--rm", resource_manager_, "YARN's ResourceManager; or $SCQ_YARN_RM")
        ->type_name("URL");
    parser().add_flag("--compact", compact_, "JSON on one line");
    parser()
        .add_option("--ca-file", ca_file_, "Certificates to trust; or $FIRELINE_CA_FILE")
        ->type_name("FILE");
    AddRowFormatFlag(parser(), format_);
    AcceptRemote(parser());
  }

 protected:
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] RowFormat format() const { return RowFormatNamed(format_); }

  [[nodiscard]] Result<cluster::RestApi> ApiAt(const std::string& url) const {
    FIRELINE_TRY(cluster::CheckRestPath(path_));
    return cluster::RestApi::At(url, SettingOf(ca_file_, "FIRELINE_CA_FILE"));
  }

  [[nodiscard]] Result<cluster::RestApi> ResourceManager(std::string_view other_way) const {
    const std::string url = SettingOf(resource_manager_, "SCQ_YARN_RM");
    if (url.empty())
      return UsageError("name YARN's ResourceManager with --rm or $SCQ_YARN_RM{}", other_way);
    return ApiAt(url);
  }

  [[nodiscard]] Result<ExitCode> Print(const Json& answer) const {
    return PrintDocument(answer, !compact_);
  }

 private:
  std::string path_;
  std::string resource_manager_;
  std::string ca_file_;
  std::string format_ = "jsoneachrow";
  bool compact_ = false;
};

class ExecCommand : public RestCommand {
 public:
  explicit ExecCommand(CLI::App& program)
      : RestCommand(program, "exec", "See what a Spark application is doing, and why it is slow",
                    kExecExamples,
                    "'summary', or a path of Spark's REST API: jobs, executors, ...") {
    parser()
        .add_option("--ui", ui_, "Spark's own UI or history server, in place of YARN's proxy")
        ->type_name("URL")
        ->excludes("--rm");
    parser()
        .add_option("--app", id_, "Which application; by default one named like 'connect'")
        ->type_name("ID");
  }

  Result<ExitCode> Run() override {
    const cluster::RestApi application = FIRELINE_TRY(
        ui_.empty() ? cluster::ApplicationOnYarn(
                          FIRELINE_TRY(ResourceManager(", or Spark's UI with --ui")), id_)
                    : cluster::ApplicationOnUi(FIRELINE_TRY(ApiAt(ui_)), id_));
    if (path() != "summary") return Print(FIRELINE_TRY(application.Get(path())));
    const Json summary = FIRELINE_TRY(cluster::Summarize(application));
    if (!IsTabular(format())) return Print(summary);
    for (const Json& finding : summary["findings"])
      FIRELINE_TRY(WriteStandardOutput(finding.get<std::string>() + '\n'));
    return kPassed;
  }

 private:
  std::string ui_;
  std::string id_;
};

class ClusterCommand : public RestCommand {
 public:
  explicit ClusterCommand(CLI::App& program)
      : RestCommand(program, "cluster", "See YARN's applications, queues, nodes and metrics",
                    kClusterExamples,
                    "apps, queues, nodes, metrics, or a path of YARN's cluster API") {}

  Result<ExitCode> Run() override {
    const Json answer = FIRELINE_TRY(cluster::AskYarn(FIRELINE_TRY(ResourceManager("")), path()));
    const cluster::YarnView* view = cluster::ViewOfPath(path());
    if (view == nullptr || !IsTabular(format())) return Print(answer);
    return PrintObjects(cluster::RowsOfView(*view, answer), view->columns, format());
  }
};

}  // namespace

std::unique_ptr<Command> MakeExecCommand(CLI::App& program) {
  return std::make_unique<ExecCommand>(program);
}

std::unique_ptr<Command> MakeClusterCommand(CLI::App& program) {
  return std::make_unique<ClusterCommand>(program);
}

}  // namespace fireline::cli
