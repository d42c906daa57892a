#include <map>

#include "core/error.h"
#include "lineage/graph/graph.h"
#include "report/history/run_list.h"
#include "report/html/graph_picture.h"
#include "report/html/parts.h"
#include "report/phrases.h"
#include "server/pages/pages.h"

namespace fireline::server {

Result<html::Html> LineagePage(FileStore& store) {
  const lineage::Graph graph(FIRELINE_TRY(store.Lineage(std::nullopt)));
  if (graph.size() == 0) {
    return html::Heading(
        "", "No lineage yet",
        html::Markup(R"(<p class="faint">It comes from Spark's listener, or from )"
                     "<code>fireline lineage</code> on a spool or an event log.</p>"));
  }
  std::map<std::size_t, RunSummary> worst;
  for (const RunSummary& run : FIRELINE_TRY(store.Newest())) {
    const std::optional<std::size_t> dataset = graph.Find(run);
    if (dataset && run.status >= worst[*dataset].status) worst[*dataset] = run;
  }
  std::vector<html::GraphNode> nodes;
  for (std::size_t dataset = 0; dataset < graph.size(); ++dataset) {
    html::GraphNode& node = nodes.emplace_back(graph.NameOf(dataset), "NONE", "not checked");
    for (const lineage::Link& link : graph.LinksOf({dataset}, lineage::Direction::kUpstream))
      node.inputs.push_back(link.to.dataset);
    const auto run = worst.find(dataset);
    if (run == worst.end()) continue;
    node.label = StatusLabel(run->second.status);
    node.note = node.label + " · " + VerdictsPhrase(run->second.verdicts);
    node.link = LinkToTable(run->second.key.dataset);
  }
  html::Html content = html::Heading(
      "", "Lineage",
      html::Markup(R"(<p class="faint">Data flows to the right. A table has the colour of its )"
                   "newest checks.</p>"));
  content += html::Markup("<section>{}</section>", html::GraphPicture(nodes));
  return content;
}

}  // namespace fireline::server
