#include "cli/metric_flags.h"

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "core/error.h"

namespace fireline::cli {

void MetricFlags::AddTo(CLI::App& command, const std::string& name_help) {
  // CLI11 would take an empty text for none, and `--where ''` means the metric with no filter.
  const auto into = [](std::optional<std::string>& field) {
    return [&field](const std::string& text) { field = text; };
  };
  command.add_option("NAME", selector_.name, name_help)->type_name("");
  command.add_option("COLUMN", selector_.instance, "Its column, or 'instance' in a report")
      ->type_name("");
  command
      .add_option_function<std::string>("--where", into(selector_.where),
                                        "Its rule's filter, as the suite has it")
      ->type_name("SQL");
  command.add_option("--group", group_, "Its group, for a rule with 'by'")
      ->type_name("COLUMN=VALUE")
      ->allow_extra_args(false);
  command
      .add_option_function<std::string>("--variant", into(selector_.variant),
                                        "Its 'variant' in a report")
      ->type_name("TEXT");
}

Result<MetricSelector> MetricFlags::Selector() const {
  MetricSelector selector = selector_;
  for (const std::string& pair : group_)
    selector.group.insert(FIRELINE_TRY(SplitPair(pair, "--group takes COLUMN=VALUE, and")));
  return selector;
}

}  // namespace fireline::cli
