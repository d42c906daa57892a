#include <algorithm>

#include "core/calendar.h"
#include "core/text.h"
#include "report/history/run_list.h"
#include "report/lineage/lineage_report.h"

namespace fireline::lineage {
namespace {

const std::string kWhyMargin(9, ' ');

std::string WrittenBy(const Graph& graph, std::size_t dataset) {
  const std::optional<JobRun> run = graph.WriterOf(dataset);
  if (!run) return "which no known job writes";
  return Printable(
      fmt::format("written by {} ({}) at {}", run->job, run->application, RunTimePhrase(run->at)));
}

std::string OriginInWords(const Diagnosis& diagnosis, const Cause& cause, const Painter& paint) {
  const Graph& graph = diagnosis.graph;
  if (cause.troubles.empty()) {
    return fmt::format("{}{} this dataset, {}\n", kWhyMargin,
                       cause.has_checked_upstream
                           ? "The checks upstream show nothing, so look first at"
                           : "Nothing upstream is checked, so the trail ends at",
                       WrittenBy(graph, *diagnosis.dataset));
  }
  std::string text;
  for (const Trouble& trouble : cause.troubles) {
    const std::string label = Printable(LabelOf(graph, trouble.spot));
    text += fmt::format(
        "{}{} {}, {}\n", kWhyMargin, text.empty() ? paint.Bold("It starts in") : "It shows in",
        text.empty() ? paint.Bold(label) : label, WrittenBy(graph, trouble.spot.dataset));
    for (const std::string& sign : trouble.signs)
      text += kWhyMargin + "  " + Printable(sign) + '\n';
  }
  return text;
}

Json JsonOfTrouble(const Graph& graph, const Trouble& trouble) {
  Json json = JsonOf(graph, trouble.spot);
  json["distance"] = trouble.distance;
  json["signs"] = trouble.signs;
  return json;
}

}  // namespace

std::string RenderDiagnosis(const Diagnosis& diagnosis, const Painter& paint) {
  const RunSummary& run = diagnosis.run;
  std::string text = fmt::format("{}, run {} at {}\n", paint.Bold(Printable(run.key.dataset)),
                                 run.id, RunTimePhrase(run.key.at));
  if (diagnosis.causes.empty()) return text + "\nNo rule failed.\n";
  for (const Cause& cause : diagnosis.causes) {
    text += fmt::format("\n  {}  {}\n{}{}\n", paint.Label(cause.rule), Printable(cause.rule.name),
                        kWhyMargin, Printable(cause.rule.message));
    if (!diagnosis.dataset) continue;
    text += '\n' + OriginInWords(diagnosis, cause, paint);
    for (const Direction direction : {Direction::kUpstream, Direction::kDownstream}) {
      std::string trees;
      for (const Spot& spot : cause.spots) {
        if (!diagnosis.graph.LinksOf(spot, direction).empty())
          trees += RenderTree({diagnosis.graph, spot, direction}, paint, kWhyMargin);
      }
      const char* title = direction == Direction::kUpstream ? "Upstream" : "Downstream";
      if (!trees.empty()) text += '\n' + kWhyMargin + paint.Faint(title) + '\n' + trees;
    }
  }
  return diagnosis.dataset ? text : text + "\nThe store has no lineage of this dataset.\n";
}

Json JsonOf(const Diagnosis& diagnosis) {
  const Graph& graph = diagnosis.graph;
  Json failures = Json::array();
  for (const Cause& cause : diagnosis.causes) {
    Json failure = {{"id", cause.rule.id},           {"name", cause.rule.name},
                    {"message", cause.rule.message}, {"origin", nullptr},
                    {"troubles", Json::array()},     {"lineage", Json::array()}};
    for (const Trouble& trouble : cause.troubles)
      failure["troubles"].push_back(JsonOfTrouble(graph, trouble));
    if (!cause.troubles.empty()) failure["origin"] = JsonOfTrouble(graph, cause.troubles.front());
    for (const Spot& spot : cause.spots) {
      Json both = JsonOf(Tree{graph, spot, Direction::kUpstream});
      both.update(JsonOf(Tree{graph, spot, Direction::kDownstream}));
      failure["lineage"].push_back(std::move(both));
    }
    failures.push_back(std::move(failure));
  }
  return {{"version", 1},
          {"dataset", diagnosis.run.key.dataset},
          {"run", diagnosis.run.id},
          {"at", FormatInstant(diagnosis.run.key.at)},
          {"status", ToString(diagnosis.run.status)},
          {"has_lineage", diagnosis.dataset.has_value()},
          {"failures", failures}};
}

}  // namespace fireline::lineage
