#include "lineage/application_reader.h"

#include <algorithm>
#include <ranges>

#include "core/error.h"
#include "core/text.h"
#include "lineage/identifiers.h"
#include "lineage/log/printed_lineage.h"
#include "lineage/log/printed_places.h"

namespace fireline::lineage {
namespace {

constexpr std::size_t kMostHeld = 1000;

Place TargetOfLine(const Json& line) {
  const DumpedPlan plan(MemberOf(line, "plan"));
  if (plan.size() > 0) return plan.TargetOf(plan.size() - 1);
  for (const PrintedNode& node : ParsePlanText(TextAt(line, "printed"))) {
    if (Place target = TargetOfPrinted(node); !target.empty()) return target;
  }
  return {};
}

/// Those after the first in `FROM t INSERT INTO a … INSERT INTO b …`, which is a union of writes.
std::vector<Place> FurtherTargets(std::span<const PrintedNode> nodes) {
  std::vector<Place> targets;
  if (nodes.empty() || nodes.back().name != "Union") return targets;
  for (const std::size_t write : nodes.back().children | std::views::drop(1))
    targets.push_back(TargetOfPrinted(nodes[write]));
  return targets;
}

/// Spark names an RDD that reads files after them.
bool ReadsFiles(const Json& rdd) {
  const std::string scope = TextAt(rdd, "scope");
  return !scope.starts_with("save") && !TextAt(rdd, "name").ends_with("RDD") &&
         (scope.ends_with("File") || scope.ends_with("Files") || scope == "binaryRecords");
}

}  // namespace

Result<std::unique_ptr<ApplicationReader>> ApplicationReader::Start(const Json& line,
                                                                    const Settings& overrides,
                                                                    Consumer& consumer) {
  Application application{.name = TextAt(line, "name"),
                          .id = TextAt(line, "appId"),
                          .attempt = TextAt(line, "attemptId"),
                          .user = TextAt(line, "user"),
                          .spark_version = TextAt(line, "sparkVersion"),
                          .started = IntegerAt(line, "time")};
  // The same from its spool and from its event log.
  application.run_id =
      UuidOf(fmt::format("{} {} {}", application.id, application.attempt, application.started));
  for (const auto& [name, value] : MemberOf(line, "conf").items()) {
    if (value.is_string()) application.settings.Set(name, value);
  }
  application.settings.Override(overrides);
  Naming naming = FIRELINE_TRY(Naming::Make(application.settings, TextAt(line, "folder")));
  return std::make_unique<ApplicationReader>(std::move(application), std::move(naming), consumer);
}

ApplicationReader::ApplicationReader(Application application, Naming naming, Consumer& consumer)
    : application_(std::move(application)),
      naming_(std::move(naming)),
      consumer_(consumer),
      resolver_(naming_, [this](const std::string& node) {
        if (!unknown_nodes_.insert(node).second) return;
        consumer_.Warn(fmt::format(
            "the columns of the plan node {} cannot be followed, so it has only table lineage",
            node));
      }) {}

void ApplicationReader::Read(Json line) {
  if (TextAt(line, "event") == "execution") {
    Hold(std::move(line));
  } else {
    Report(line, ResolveFiles(line));
  }
}

void ApplicationReader::Finish(std::optional<std::int64_t> ended) {
  for (const auto& [root, group] : held_) ResolveGroup(group);
  application_.ended = ended;
  consumer_.OnLast(application_);
}

void ApplicationReader::Hold(Json line) {
  const std::int64_t id = IntegerAt(line, "id");
  const std::int64_t root = IntegerAt(line, "root", id);
  Place target = TargetOfLine(line);
  std::vector<Held>& group = held_[root];
  group.emplace_back(std::move(line), std::move(target));
  if (id == root) ended_roots_.insert(root);
  // A thread that outlives an execution keeps it as its root.
  if (!ended_roots_.contains(root) && group.size() < kMostHeld) return;
  if (ended_roots_.size() > kMostHeld) ended_roots_.erase(ended_roots_.begin());
  ResolveGroup(held_.extract(root).mapped());
}

// One write is several executions, of which the outer ones name the table and the innermost its
// path. An execution is within another if it started later and ended sooner.
void ApplicationReader::ResolveGroup(std::span<const Held> group) {
  std::vector<std::pair<const Json*, NodeLineage>> resolved;
  while (!group.empty()) {
    const Held& outer = group.back();
    const std::int64_t id = IntegerAt(outer.line, "id");
    Place target = outer.target;
    std::vector<const Held*> inner;
    for (group = group.first(group.size() - 1);
         !target.empty() && !group.empty() && IntegerAt(group.back().line, "id") > id;
         group = group.first(group.size() - 1)) {
      inner.push_back(&group.back());
      target.Complete(group.back().target);
    }
    const bool is_checkpoint = AsciiLower(TextAt(outer.line, "action")).ends_with("checkpoint");
    NodeLineage rows =
        outer.line.contains("plan")
            ? resolver_.Resolve(DumpedPlan(outer.line["plan"]), target, is_checkpoint)
            : ResolvePrinted(outer, inner, target);
    resolved.emplace_back(&outer.line, std::move(rows));
  }
  for (auto& [line, rows] : std::views::reverse(resolved)) Report(*line, std::move(rows));
}

NodeLineage ApplicationReader::ResolvePrinted(const Held& outer, std::span<const Held* const> inner,
                                              const Place& target) {
  const std::vector<NamedDataset*> targets = naming_.DatasetsAt(target);
  NodeLineage rows{.inputs = InputsOfPlanInfo(MemberOf(outer.line, "info"), naming_)};
  const Held* innermost = &outer;
  for (const Held* each : inner) {
    rows.inputs.merge(InputsOfPlanInfo(MemberOf(each->line, "info"), naming_));
    if (!each->target.empty()) innermost = each;
  }
  if (targets.empty()) return rows;
  const std::vector<PrintedNode> nodes = ParsePlanText(TextAt(innermost->line, "printed"));
  Output& output = rows.outputs.emplace_back(ColumnsOfPrinted(nodes, naming_));
  output.dataset = targets.front();
  output.inputs = rows.inputs;
  for (const Place& further : FurtherTargets(nodes)) {
    for (const NamedDataset* dataset : naming_.DatasetsAt(further) | std::views::take(1))
      rows.outputs.push_back({.dataset = dataset, .inputs = rows.inputs, .is_partial = true});
  }
  return rows;
}

NodeLineage ApplicationReader::ResolveFiles(const Json& line) {
  NodeLineage rows;
  for (const Json& source : MemberOf(line, "sources")) {
    if (source.is_string())
      rows.inputs.insert_range(naming_.DatasetsAt(PlaceDescribed(source.get<std::string>())));
  }
  for (const Json& rdd : std::views::filter(MemberOf(line, "rdds"), ReadsFiles)) {
    const std::string paths = TextAt(rdd, "name");
    rows.inputs.insert_range(naming_.DatasetsAt(
        {.paths = std::ranges::to<std::vector<std::string>>(std::views::split(paths, ','))}));
  }
  Place target = PlaceDescribed(TextAt(line, "sink"));
  if (line.contains("output")) target.paths = {TextAt(line, "output")};
  for (const NamedDataset* dataset : naming_.DatasetsAt(target))
    rows.outputs.push_back({.dataset = dataset, .inputs = rows.inputs, .is_partial = true});
  return rows;
}

void ApplicationReader::Report(const Json& line, NodeLineage rows) {
  if (rows.inputs.empty() && rows.outputs.empty()) return;
  const std::string kind = TextAt(line, "event");
  const std::int64_t ended = IntegerAt(line, "time");
  Execution execution{
      .run_id =
          UuidOf(fmt::format("{} {} {}", application_.run_id, kind, IntegerAt(line, "id", ended))),
      .node = TextIn(line, "node").value_or(kind == "rdd" ? "MapPartitions" : "Stream"),
      .started = IntegerAt(line, "started", ended),
      .ended = ended,
      .failed = MemberOf(line, "failed") == true,
      .sql = TextAt(line, "sql"),
      .inputs = std::move(rows.inputs),
      .outputs = std::move(rows.outputs)};
  if (application_.settings.Flag("capture_spark_plan") && line.contains("plan"))
    execution.plan = Dumped(line["plan"]);
  for (const auto& [name, value] : MemberOf(line, "job").items()) {
    if (value.is_string()) execution.properties[name] = value;
  }
  consumer_.OnExecution(application_, execution);
}

}  // namespace fireline::lineage
