#include "cli/publish_flags.h"

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "cli/output.h"
#include "cli/settings.h"
#include "core/clock.h"
#include "core/error.h"
#include "core/uuid.h"
#include "publish/publisher.h"
#include "publish/webhook.h"

namespace fireline::cli {

void PublishFlags::AddTo(CLI::App& command) {
  const char* group = "PUBLISHING";
  command
      .add_flag("--publish", publishes_,
                "Send the verdicts to DataHub or OpenLineage, as --conf says")
      ->group(group);
  conf_.AddTo(command, group);
  command.add_option("--webhook", webhook_, "Call it if the run fails; or $FIRELINE_WEBHOOK")
      ->type_name("URL")
      ->check(RefuseEmpty)
      ->group(group);
  command
      .add_option("--webhook-format", webhook_format_, "json or slack; by default the host decides")
      ->check(OneOf({"json", "slack"}))
      ->type_name("FORMAT")
      ->group(group);
}

Status PublishFlags::Validate(const std::string& source) const {
  const bool has_webhook = !SettingOf(webhook_, "FIRELINE_WEBHOOK").empty();
  const lineage::Settings settings = FIRELINE_TRY(conf_.Settings());
  if (!publishes_ || (has_webhook && settings.values().empty())) return {};
  if (source.empty()) return UsageError("--publish needs a SOURCE, which names the dataset");
  FIRELINE_TRY(lineage::Naming::Make(settings, ""));
  return publish::Publisher({}).RequireDestination(settings);
}

void PublishFlags::Publish(const Report& report, const CheckOptions& options) const {
  const std::string webhook = SettingOf(webhook_, "FIRELINE_WEBHOOK");
  if (!webhook.empty() && report.status >= RunStatus::kFail) {
    const bool for_slack = webhook_format_.empty() ? webhook.starts_with("https://hooks.slack.com/")
                                                   : webhook_format_ == "slack";
    if (const Status called = publish::CallWebhook(webhook, for_slack, report); !called)
      Note(called.error().message);
  }
  if (const Status sent = publishes_ ? ToCatalogues(report, options) : Status(); !sent)
    Note(sent.error().message);
}

Status PublishFlags::ToCatalogues(const Report& report, const CheckOptions& options) const {
  const lineage::Settings settings = FIRELINE_TRY(conf_.Settings());
  lineage::Naming naming = FIRELINE_TRY(lineage::Naming::Make(settings, ""));
  publish::Publisher publisher({.outbox = publish::OutboxOf(settings), .log = Note});
  const std::int64_t at = options.at.value_or(options.now.value_or(MicrosNow())) / 1000;
  for (const lineage::NamedDataset* dataset :
       naming.DatasetsAt(lineage::PlaceOfCheck(report.location)))
    publisher.Publish({report, *dataset, at, NewUuid(), options.where}, settings);
  return publisher.Flush();
}

}  // namespace fireline::cli
