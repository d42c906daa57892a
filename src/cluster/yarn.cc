#include "cluster/yarn.h"

#include <algorithm>

namespace fireline::cluster {

std::span<const YarnView> YarnViews() {
  static const std::vector<YarnView> views = {
      {"apps",
       "apps",
       "applicationType",
       {"id", "name", "user", "queue", "state", "progress", "allocatedMB", "allocatedVCores"}},
      {"queues",
       "scheduler",
       "queueName",
       {"queueName", "state", "capacity", "usedCapacity", "maxCapacity", "numApplications"}},
      {"nodes",
       "nodes",
       "nodeHostName",
       {"id", "state", "numContainers", "usedMemoryMB", "availMemoryMB", "usedVirtualCores",
        "availableVirtualCores"}},
      {"metrics",
       "metrics",
       "appsRunning",
       {"appsRunning", "appsPending", "allocatedMB", "totalMB", "allocatedVirtualCores",
        "totalVirtualCores", "activeNodes", "unhealthyNodes", "lostNodes"}},
  };
  return views;
}

const YarnView* ViewOfPath(std::string_view path) {
  const auto views = YarnViews();
  const auto view =
      std::ranges::find(views, path.substr(0, path.find_first_of("/?")), &YarnView::name);
  return view == views.end() ? nullptr : &*view;
}

Result<Json> AskYarn(const RestApi& resource_manager, std::string_view path) {
  std::string resource(path);
  if (const YarnView* view = ViewOfPath(path)) resource.replace(0, view->name.size(), view->path);
  return resource_manager.Below("ws/v1/cluster").Get(resource);
}

std::vector<Json> RowsOfView(const YarnView& view, const Json& answer) {
  std::vector<Json> rows;
  if (!answer.is_structured()) return rows;
  if (answer.contains(view.marker)) rows.push_back(answer);
  for (const Json& inner : answer) rows.append_range(RowsOfView(view, inner));
  return rows;
}

}  // namespace fireline::cluster
