#include "lineage/log/event_log.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/calendar.h"

namespace fireline::lineage {

bool EventLogTranslator::IsPassedOver(std::string_view line) {
  static constexpr auto kWanted =
      std::to_array<std::string_view>({"LogStart", "EnvironmentUpdate", "Application",
                                       "SQLExecution", "ListenerJob", "QueryProgress"});
  constexpr std::string_view kOpening = R"({"Event":")";
  const std::string_view kind = line.substr(0, line.find('"', kOpening.size()));
  return line.starts_with(kOpening) &&
         std::ranges::none_of(kWanted, [&](std::string_view word) { return kind.contains(word); });
}

std::optional<Json> EventLogTranslator::Translate(const Json& event) {
  const std::string kind = TextAt(event, "Event");
  if (kind.ends_with("LogStart")) version_ = TextAt(event, "Spark Version");
  if (kind.ends_with("EnvironmentUpdate")) NoteEnvironment(event);
  if (kind.ends_with("ApplicationStart")) {
    run_ = TextAt(event, "App ID") + TextAt(event, "App Attempt ID");
    Json start = Line("start", MemberOf(event, "Timestamp"));
    start.update({{"name", TextAt(event, "App Name")},
                  {"appId", TextAt(event, "App ID")},
                  {"attemptId", TextAt(event, "App Attempt ID")},
                  {"user", TextAt(event, "User")},
                  {"sparkVersion", version_},
                  {"folder", folder_},
                  {"conf", conf_}});
    return start;
  }
  if (kind.ends_with("ApplicationEnd")) return Line("end", MemberOf(event, "Timestamp"));
  if (kind.ends_with("SQLExecutionStart")) executions_[IntegerAt(event, "executionId")] = event;
  if (kind.ends_with("SQLExecutionEnd")) return EndExecution(event);
  if (kind.ends_with("JobStart") &&
      !MemberOf(event, "Properties").contains("spark.sql.execution.id"))
    jobs_[IntegerAt(event, "Job ID")] = event;
  if (kind.ends_with("JobEnd")) return EndJob(event);
  if (kind.ends_with("QueryProgressEvent")) return Progress(MemberOf(event, "progress"));
  return std::nullopt;
}

Json EventLogTranslator::Line(const char* kind, const Json& time) const {
  return {{"spool", 1}, {"event", kind}, {"run", run_}, {"time", time}};
}

void EventLogTranslator::NoteEnvironment(const Json& event) {
  conf_ = Json::object();
  for (const auto& [name, value] : MemberOf(event, "Spark Properties").items()) {
    if (name.starts_with("spark.") && value != "*********(redacted)") conf_[name] = value;
  }
  const Json& system = MemberOf(event, "System Properties");
  const std::string files = TextAt(MemberOf(event, "Hadoop Properties"), "fs.defaultFS");
  folder_ = files.empty() || files.starts_with("file:")
                ? "file:" + TextAt(system, "user.dir")
                : files + "/user/" + TextAt(system, "user.name");
}

std::optional<Json> EventLogTranslator::EndExecution(const Json& event) {
  auto start = executions_.extract(IntegerAt(event, "executionId"));
  if (!start) return std::nullopt;
  const Json& info = MemberOf(start.mapped(), "sparkPlanInfo");
  const Json& children = MemberOf(info, "children");
  const bool is_wrapper =
      TextAt(info, "nodeName").starts_with("WholeStageCodegen") && !children.empty();
  // A micro-batch's plan has neither its sink nor its source's folder, and its progress has both.
  if (TextAt(start.mapped(), "description").contains("\nrunId = ")) return std::nullopt;
  Json line = Line("execution", MemberOf(event, "time"));
  line.update({{"id", start.key()},
               {"root", MemberOf(start.mapped(), "rootExecutionId")},
               {"started", MemberOf(start.mapped(), "time")},
               {"failed", !TextAt(event, "errorMessage").empty()},
               {"node", TextAt(is_wrapper ? children.front() : info, "nodeName")},
               {"printed", TextAt(start.mapped(), "physicalPlanDescription")},
               {"info", info}});
  return line;
}

std::optional<Json> EventLogTranslator::EndJob(const Json& event) {
  auto start = jobs_.extract(IntegerAt(event, "Job ID"));
  if (!start) return std::nullopt;
  Json rdds = Json::array();
  for (const Json& stage : MemberOf(start.mapped(), "Stage Infos")) {
    for (const Json& rdd : MemberOf(stage, "RDD Info")) {
      const Json scope = ParsedOrNull(TextAt(rdd, "Scope"));
      rdds.push_back({{"scope", TextAt(scope, "name")}, {"name", TextAt(rdd, "Name")}});
    }
  }
  Json line = Line("rdd", MemberOf(event, "Completion Time"));
  line.update({{"id", start.key()},
               {"started", MemberOf(start.mapped(), "Submission Time")},
               {"failed", TextAt(MemberOf(event, "Job Result"), "Result") == "JobFailed"},
               {"rdds", rdds}});
  return line;
}

Json EventLogTranslator::Progress(const Json& progress) const {
  const std::int64_t time = ParseTimestamp(TextAt(progress, "timestamp")).value_or(0) / 1000;
  Json line = Line("progress", time + IntegerAt(progress, "batchDuration"));
  line["started"] = time;
  line["sink"] = TextAt(MemberOf(progress, "sink"), "description");
  line["job"]["batchId"] = Dumped(MemberOf(progress, "batchId"));
  for (const char* key : {"numInputRows", "inputRowsPerSecond", "processedRowsPerSecond"}) {
    double sum = 0;
    for (const Json& source : MemberOf(progress, "sources"))
      sum += NumberIn(MemberOf(source, key)).value_or(0);
    line["job"][key] = fmt::format("{}", sum);
  }
  for (const Json& source : MemberOf(progress, "sources"))
    line["sources"].push_back(TextAt(source, "description"));
  return line;
}

}  // namespace fireline::lineage
