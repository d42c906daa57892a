#include "lineage/job_names.h"

#include <cctype>

#include <fmt/format.h>

#include "core/text.h"
#include "lineage/identifiers.h"

namespace fireline::lineage {
namespace {

std::string SnakeCase(std::string_view name) {
  const auto is = [&](int (*kind)(int), std::size_t at) {
    return at < name.size() && kind(static_cast<unsigned char>(name[at])) != 0;
  };
  std::string snake;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool is_gap = name[at] == ' ' || name[at] == '-' || name[at] == '_';
    const bool opens_word =
        is(std::isupper, at) && (!is(std::isupper, at - 1) || is(std::islower, at + 1));
    if ((is_gap || opens_word) && !snake.empty() && !snake.ends_with('_')) snake += '_';
    if (!is_gap) snake += name[at];
  }
  return AsciiLower(snake);
}

std::string TargetInJobName(const NamedDataset& dataset) {
  std::string target = dataset.in_space;
  if (!dataset.table.empty() || dataset.location.empty()) return ReplaceAll(target, ".", "_");
  const std::size_t last = target.rfind('/');
  if (last != std::string::npos && last > 0) target.erase(0, target.rfind('/', last - 1) + 1);
  return ReplaceAll(target.starts_with('/') ? target.substr(1) : target, "/", "_");
}

}  // namespace

Flow Flow::Of(const Application& application) {
  const Settings& settings = application.settings;
  Flow flow{settings.Text("flow_name", application.name),
            settings.Text("metadata.pipeline.platformInstance")};
  if (const std::optional<std::string> cluster = settings.Find("databricks.cluster")) {
    flow.name = ReplaceAll(*cluster + '_' + flow.name, ",", "");
  } else if (!flow.instance.empty()) {
    flow.name.insert(0, flow.instance + '.');
  }
  flow.cluster = flow.instance.empty() ? settings.Text("spark.openlineage.namespace", "default")
                                       : flow.instance;
  flow.urn =
      fmt::format("urn:li:dataFlow:(spark,{},{})", UrnPart(flow.name), UrnPart(flow.cluster));
  return flow;
}

std::string Flow::JobUrn(const std::string& job) const {
  return fmt::format("urn:li:dataJob:({},{})", urn, UrnPart(job));
}

std::string JobNameOf(const Application& application, const Execution& execution) {
  std::string name = SnakeCase(application.name) + '.' + SnakeCase(execution.node);
  if (execution.outputs.empty()) return name;
  const std::string target = TargetInJobName(*execution.outputs.front().dataset);
  name += '.' + target;
  if (name.contains("execute_merge_into_command_edge") &&
      application.settings.Flag("metadata.dataset.enableEnhancedMergeIntoExtraction"))
    name += '.' + AsciiLower(ReplaceAll(target, " ", "_"));
  return name;
}

}  // namespace fireline::lineage
