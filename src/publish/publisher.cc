#include "publish/publisher.h"

#include "core/environment.h"
#include "core/error.h"
#include "lineage/graph/stored_writes.h"
#include "lineage/job_names.h"
#include "publish/openlineage.h"

namespace fireline::publish {

using Otherwise = PublisherOptions::Otherwise;

Publisher::Publisher(PublisherOptions options)
    : options_(std::move(options)), dispatcher_(options_.outbox) {}

void Publisher::OnExecution(const lineage::Application& application,
                            const lineage::Execution& execution) {
  const Settings& settings = application.settings;
  writes_.append_range(WritesOf(application, execution));
  if (Wants(Format::kOpenLineage, settings))
    Post(Format::kOpenLineage, settings, OpenLineageEvents(application, execution));
  if (!Wants(Format::kDataHub, settings)) return;
  if (!settings.Flag("coalesce_jobs", true)) {
    const std::string id = JobNameOf(application, execution);
    DataJob job{id, id.substr(id.find('.') + 1), execution.run_id, execution.started};
    job.Add(execution);
    Post(Format::kDataHub, settings, ProposalsOf(application, job));
    return;
  }
  const std::string name = lineage::Flow::Of(application).name;
  const DataJob first{.id = name,
                      .name = name,
                      .run_id = application.run_id,
                      .started = application.started,
                      .is_over = false,
                      .parent = settings.Text("parent.datajob_urn")};
  DataJob& job = coalesced_.try_emplace(application.run_id, first).first->second;
  job.Add(execution);
  if (settings.Flag("stage_metadata_coalescing"))
    Post(Format::kDataHub, settings, ProposalsOf(application, job));
}

void Publisher::OnLast(const lineage::Application& application) {
  auto job = coalesced_.extract(application.run_id);
  if (!job || application.settings.Flag("streaming_job")) return;
  job.mapped().is_over = application.ended.has_value();
  job.mapped().ended = application.ended.value_or(job.mapped().ended);
  Post(Format::kDataHub, application.settings, ProposalsOf(application, job.mapped()));
}

Status Publisher::RequireDestination(const Settings& settings) {
  bool has_one = false;
  for (const Format format : {Format::kDataHub, Format::kOpenLineage}) {
    if (!HasDestination(format, settings)) continue;
    has_one = true;
    FIRELINE_TRY(dispatcher_.Add(Destination::Of(format, settings), {}));
  }
  if (has_one) return {};
  return UsageError(
      "there is nowhere to publish: give --conf spark.datahub.rest.server=URL, another "
      "spark.datahub.emitter, or spark.openlineage.transport.url");
}

void Publisher::Publish(const Checked& checked, const Settings& settings) {
  if (Wants(Format::kDataHub, settings)) Post(Format::kDataHub, settings, DataHubQuality(checked));
  if (!Wants(Format::kOpenLineage, settings)) return;
  Post(Format::kOpenLineage, settings,
       OpenLineageQuality(checked, settings.Text("spark.openlineage.namespace", "default")));
}

Status Publisher::Flush() {
  FIRELINE_TRY(dispatcher_.Flush());
  return std::exchange(settings_fault_, {});
}

std::string Publisher::TakePrinted() {
  const std::vector<Json> messages = std::exchange(printed_, {});
  if (messages.empty()) return "";
  if (options_.only != Format::kOpenLineage)
    return Json(messages).dump(4, ' ', true, Json::error_handler_t::replace) + '\n';
  std::string lines;
  for (const Json& event : messages) lines += lineage::Dumped(event) + '\n';
  return lines;
}

bool Publisher::HasDestination(Format format, const Settings& settings) const {
  const Settings& chosen = options_.destinations ? *options_.destinations : settings;
  if (format == Format::kOpenLineage)
    return chosen.Find("spark.openlineage.transport.url").has_value();
  return chosen.Find("emitter") || !chosen.Below("rest.").empty();
}

bool Publisher::Wants(Format format, const Settings& settings) const {
  if (options_.only) return format == options_.only;
  if (HasDestination(format, settings)) return true;
  const bool goes_elsewhere =
      HasDestination(Format::kOpenLineage, settings) || settings.Find("spark.fireline.store");
  return format == Format::kDataHub && options_.otherwise != Otherwise::kNothing && !goes_elsewhere;
}

void Publisher::Post(Format format, const Settings& settings, std::vector<Json> messages) {
  if (!HasDestination(format, settings) && options_.otherwise != Otherwise::kLocalDataHub) {
    printed_.append_range(messages);
    return;
  }
  for (const Json& message : messages) {
    if (format != Format::kDataHub || !options_.logs_proposals) break;
    options_.log(settings.Flag("log.mcps", true) ? lineage::Dumped(message)
                                                 : lineage::TextAt(message, "aspectName") + " of " +
                                                       lineage::TextAt(message, "entityUrn"));
  }
  const Status added = dispatcher_.Add(
      Destination::Of(format, options_.destinations.value_or(settings)), std::move(messages));
  if (!added) settings_fault_ = added;
}

std::filesystem::path OutboxOf(const Settings& settings) {
  const std::string named =
      settings.Text("spark.fireline.outbox", FromEnvironment("FIRELINE_OUTBOX"));
  return named.empty() ? FromEnvironment("HOME") + "/.fireline/outbox" : named;
}

}  // namespace fireline::publish
