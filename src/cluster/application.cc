#include "cluster/application.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace fireline::cluster {
namespace {

Result<std::string> ChosenId(const Json& applications) {
  if (!applications.is_array() || applications.empty())
    return SourceError("no Spark application is running");
  const auto connect = std::ranges::find_if(applications, [](const Json& application) {
    return AsciiLower(TextIn(application, "name").value_or("")).contains("connect");
  });
  const Json& chosen = connect == applications.end() ? applications.front() : *connect;
  if (auto id = TextIn(chosen, "id")) return *std::move(id);
  return SourceError("the list of applications has no ids");
}

}  // namespace

Result<RestApi> ApplicationOnYarn(const RestApi& resource_manager, const std::string& id) {
  std::string chosen = id;
  if (chosen.empty()) {
    const Json answer = FIRELINE_TRY(
        resource_manager.Get("ws/v1/cluster/apps?states=RUNNING&applicationTypes=SPARK"));
    chosen = FIRELINE_TRY(ChosenId(MemberOf(MemberOf(answer, "apps"), "app")));
  }
  return ApplicationOnUi(resource_manager.Below("proxy/" + chosen), chosen);
}

Result<RestApi> ApplicationOnUi(const RestApi& ui, const std::string& id) {
  const RestApi applications = ui.Below("api/v1/applications");
  const std::string chosen =
      id.empty() ? FIRELINE_TRY(ChosenId(FIRELINE_TRY(applications.Get("")))) : id;
  FIRELINE_TRY(CheckRestPath(chosen));
  return applications.Below(chosen);
}

}  // namespace fireline::cluster
