#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/conf_flags.h"
#include "cli/connection_flags.h"
#include "cli/flag_values.h"
#include "cli/history_verb.h"
#include "cli/json_output.h"
#include "cli/lineage_emit.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "report/lineage/lineage_report.h"

namespace fireline::cli {
namespace {

constexpr const char* kLineageFooter = R"(Examples:
  fireline lineage emit lineage.spool --conf spark.datahub.rest.server=http://gms:8080
  fireline lineage emit /var/log/spark/eventlog_v2_app-1 --format openlineage
  fireline lineage emit lineage.spool --store runs.db
  fireline lineage show sales.revenue.total --store runs.db
  fireline lineage resend --conf-file datahub.conf)";

class LineageCommand : public Subcommand {
 public:
  explicit LineageCommand(CLI::App& program)
      : Subcommand(program, "lineage", "Send Spark's lineage to a catalogue, and follow it") {
    parser().footer(kLineageFooter)->require_subcommand(1);
    emit_ = parser().add_subcommand("emit", "Find the lineage in a spool or a Spark event log");
    emit_->add_option("PATH", options_.paths, "A file or a folder; '-' is standard input")
        ->required()
        ->type_name("");
    emit_
        ->add_option("--format", format_,
                     "datahub or openlineage; printed if it has no destination")
        ->check(OneOf({"datahub", "openlineage"}))
        ->type_name("FORMAT");
    emit_->add_flag("--for-listener", options_.for_listener)->group("");
    resend_ = parser().add_subcommand("resend", "Send again what could not be delivered");
    for (CLI::App* verb : {emit_, resend_}) {
      AddStore(*verb, "Keep the lineage there, for 'show' and 'why'");
      conf_.AddTo(*verb);
    }
    AddShow(
        *parser().add_subcommand("show", "Show where a dataset or a column comes from, or goes"));
  }

  Result<ExitCode> Run() override {
    if (!emit_->parsed() && !resend_->parsed()) return Show();
    options_.settings = FIRELINE_TRY(conf_.Settings());
    if (!format_.empty())
      options_.format =
          format_ == "datahub" ? publish::Format::kDataHub : publish::Format::kOpenLineage;
    return emit_->parsed() ? EmitLineage(options_) : ResendLineage(options_);
  }

 private:
  CLI::Option* AddStore(CLI::App& verb, const char* help) {
    return verb.add_option("--store", options_.store, help)
        ->type_name("FILE|URL")
        ->check(RefuseEmpty);
  }

  void AddShow(CLI::App& show) {
    show.add_option("DATASET[.COLUMN]", spot_, "A table, a path, or the end of one")
        ->required()
        ->type_name("");
    AddStore(show, "Where the lineage is kept")->required();
    show.add_flag("--upstream", upstream_, "Where it comes from, which is the default");
    show.add_flag("--downstream", downstream_, "What is made from it");
    show.add_option("--depth", depth_, "How many steps to follow")
        ->check(CLI::Range(1, 1000).description(""))
        ->type_name("N");
    show.add_option("--format", format_, "tree, json or mermaid")
        ->check(OneOf({"tree", "json", "mermaid"}))
        ->type_name("FORMAT");
  }

  [[nodiscard]] Result<ExitCode> Show() const {
    using enum lineage::Direction;
    const auto store = FIRELINE_TRY(OpenRunStore(options_.store, StoreAccess::kExisting,
                                                 FIRELINE_TRY(StoreConnection(options_.store))));
    const lineage::Graph graph(FIRELINE_TRY(store->Lineage(std::nullopt)));
    const lineage::Spot spot = FIRELINE_TRY(graph.Parse(spot_));
    std::vector<lineage::Tree> trees;
    if (upstream_ || !downstream_) trees.push_back({graph, spot, kUpstream, depth_});
    if (downstream_) trees.push_back({graph, spot, kDownstream, depth_});
    if (format_ == "json") {
      Json json = {{"version", 1}};
      for (const lineage::Tree& tree : trees) json.update(JsonOf(tree));
      return PrintDocument(json, true);
    }
    std::string text;
    for (const lineage::Tree& tree : trees)
      text += (text.empty() ? "" : "\n") + RenderTree(tree, Painter(WantsColour(stdout)));
    FIRELINE_TRY(WriteStandardOutput(format_ == "mermaid" ? RenderMermaid(trees) : text));
    return kPassed;
  }

  CLI::App* emit_;
  CLI::App* resend_;
  EmitOptions options_;
  ConfFlags conf_;
  std::string format_;
  std::string spot_;
  bool upstream_ = false;
  bool downstream_ = false;
  int depth_ = 100;
};

class WhyCommand : public Subcommand {
 public:
  explicit WhyCommand(CLI::App& program)
      : Subcommand(program, "why", "Trace a dataset's failed rules to where they began") {
    parser().footer("Examples:\n  fireline why sales.revenue --store runs.db");
    parser()
        .add_option("DATASET", dataset_, "As 'history' or 'lineage show' names it")
        ->required()
        ->type_name("");
    flags_.AddStoreTo(parser());
  }

  Result<ExitCode> Run() override {
    const auto store = FIRELINE_TRY(flags_.Open());
    const lineage::Diagnosis diagnosis = FIRELINE_TRY(lineage::Diagnose(*store, dataset_));
    if (flags_.json()) return PrintDocument(JsonOf(diagnosis), true);
    FIRELINE_TRY(WriteStandardOutput(RenderDiagnosis(diagnosis, Painter(WantsColour(stdout)))));
    return kPassed;
  }

 private:
  HistoryFlags flags_;
  std::string dataset_;
};

}  // namespace

std::unique_ptr<Command> MakeLineageCommand(CLI::App& program) {
  return std::make_unique<LineageCommand>(program);
}

std::unique_ptr<Command> MakeWhyCommand(CLI::App& program) {
  return std::make_unique<WhyCommand>(program);
}

}  // namespace fireline::cli
