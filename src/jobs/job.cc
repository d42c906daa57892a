#include "jobs/job.h"

#include <ctime>

#include <fmt/chrono.h>

#include "core/calendar.h"
#include "core/clock.h"
#include "disk/locked_file.h"

namespace fireline::jobs {
namespace {

Error AsJobError(Error error) { return {ErrorKind::kJob, std::move(error.message)}; }

std::string RecordText(const Record& record) {
  return record.dump(2, ' ', false, Record::error_handler_t::replace) + '\n';
}

}  // namespace

bool IsOver(const Record& record) {
  const Record& state = MemberOf(record, "state");
  return state != "submitted" && state != "running";
}

void End(Record& record, std::string_view state, std::optional<int> exit_code) {
  record["state"] = state;
  record["ended_at"] = RecordTime(MicrosNow());
  if (exit_code) record["exit_code"] = *exit_code;
}

std::string RecordTime(std::int64_t micros) {
  const std::time_t seconds = micros / kMicrosPerSecond;
  std::tm local{};
  localtime_r(&seconds, &local);
  return fmt::format("{:%FT%T%Ez}", local);
}

std::optional<std::int64_t> TimeIn(const Record& record, std::string_view key) {
  return TextIn(record, key).and_then(ParseTimestamp);
}

Status Job::Create(const Record& fields) const {
  Record record = {{"version", kRecordVersion}, {"id", id()}};
  record.update(fields);
  return UpdateFile(record_file(), [&](auto) { return RecordText(record); }, {})
      .transform_error(AsJobError);
}

Result<Record> Job::Read() const {
  return Parse(FIRELINE_TRY(ReadIfAny(record_file()).transform_error(AsJobError)));
}

Result<Record> Job::Update(const std::function<void(Record&)>& change) const {
  Record record;
  const auto rewrite = [&](std::string_view text) -> Result<std::string> {
    record = FIRELINE_TRY(Parse(text));
    if (IsOver(record)) return std::string(text);
    change(record);
    return RecordText(record);
  };
  FIRELINE_TRY(UpdateFile(record_file(), rewrite, {}).transform_error(AsJobError));
  return record;
}

Result<Record> Job::Parse(std::string_view text) const {
  if (const Status checked = CheckJson(text); !checked)
    return JobError("{} is damaged: {}", record_file().string(), checked.error().message);
  Record record = ParseJson(text);
  if (!TextIn(record, "state"))
    return JobError("{} is damaged: it has no state", record_file().string());
  if (MemberOf(record, "version") > kRecordVersion)
    return JobError("{} needs a later version of Fireline", record_file().string());
  return record;
}

}  // namespace fireline::jobs
