#include "lineage/spool_reader.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/text/input/text_stream.h"

namespace fireline::lineage {
namespace {

constexpr std::size_t kLongestSpoolLine = 256 << 20;
/// Only an event log's tree of operators nests.
constexpr int kDeepestEvent = 4000;

/// The parts of a rolling log are numbered without leading zeros.
Result<std::vector<std::string>> FilesOfLog(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (entry.is_regular_file() && !name.starts_with('.') && !name.starts_with("appstatus_"))
      files.push_back(entry.path());
  }
  if (error) return SourceError("cannot read {}: {}", folder.string(), error.message());
  std::ranges::sort(files, {}, [](const std::filesystem::path& file) {
    return std::tuple(file.parent_path(), file.string().size(), file);
  });
  return std::vector<std::string>(std::from_range, files);
}

}  // namespace

Status SpoolReader::ReadPath(const std::string& path) {
  if (std::error_code absent; !std::filesystem::is_directory(path, absent)) return ReadFile(path);
  for (const std::string& file : FIRELINE_TRY(FilesOfLog(path))) FIRELINE_TRY(ReadFile(file));
  return {};
}

Status SpoolReader::ReadFile(const std::string& path) {
  for (const char* codec : {".lz4", ".lzf", ".snappy"}) {
    if (std::filesystem::path(path).filename().string().contains(codec))
      return SourceError("{}: of Spark's codecs only zstd can be read", path);
  }
  const auto named = [&](Error error) {
    if (!error.message.contains(path)) error.message.insert(0, path + ": ");
    return error;
  };
  const auto stream =
      FIRELINE_TRY(text::TextStream::Open(path, std::nullopt).transform_error(named));
  std::vector<char> block(1 << 18);
  line_number_ = 0;
  while (true) {
    const Result<std::size_t> size = stream->Read(block);
    if (!size && !path.ends_with(".inprogress") && line_number_ == 0)
      return std::unexpected(named(size.error()));
    if (!size) consumer_.Warn(named(size.error()).message);
    if (size.value_or(0) == 0) break;
    FIRELINE_TRY(ReadText({block.data(), *size}).transform_error(named));
  }
  EndText(path);
  return {};
}

Status SpoolReader::ReadText(std::string_view text) {
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    ++line_number_;
    const Status read = ParseLine(std::exchange(partial_line_, {}).append(text.substr(0, end)));
    if (!read) return Fail(read.error().kind, "line {}: {}", line_number_, read.error().message);
    text.remove_prefix(end + 1);
  }
  partial_line_ += text;
  if (partial_line_.size() <= kLongestSpoolLine) return {};
  return SourceError("line {} is over {} MiB", line_number_ + 1, kLongestSpoolLine >> 20);
}

void SpoolReader::EndText(std::string_view name) {
  if (!ParseLine(std::exchange(partial_line_, {})))
    consumer_.Warn(fmt::format("{}: the last line is cut off", name));
}

Status SpoolReader::ParseLine(std::string_view text) {
  if (TrimBlanks(text).empty() || EventLogTranslator::IsPassedOver(text)) return {};
  bool is_too_deep = false;
  const auto within_limit = [&](int depth, Json::parse_event_t, Json&) {
    is_too_deep |= depth > kDeepestEvent;
    return !is_too_deep;
  };
  Json line = Json::parse(text, within_limit, false);
  if (is_too_deep) return SourceError("it is nested more than {} deep", kDeepestEvent);
  if (!line.contains("Event")) return ReadLine(std::move(line));
  std::optional<Json> translated = event_log_.Translate(line);
  return translated ? ReadLine(*std::move(translated)) : Status();
}

Status SpoolReader::ReadLine(Json line) {
  const std::int64_t format = IntegerAt(line, "spool");
  if (format < 1) return SourceError("it is neither a line of a spool nor an event of Spark's log");
  if (format > kSpoolFormat) return SourceError("it needs a later version of Fireline");
  for (const char* key : {"time", "started"}) {
    constexpr std::int64_t kYear10000 = 253'402'300'800'000;
    if (const std::int64_t time = IntegerAt(line, key); time < 0 || time >= kYear10000)
      return SourceError("{} is no time in milliseconds since 1970", time);
  }
  const std::string run = TextAt(line, "run");
  const std::string kind = TextAt(line, "event");
  const auto application = applications_.find(run);
  if (kind == "start") {
    saw_application_ = true;
    if (application == applications_.end())
      applications_[run] = FIRELINE_TRY(ApplicationReader::Start(line, overrides_, consumer_));
  } else if (application == applications_.end()) {
    // Spark may log an event after the application's end.
    if (!saw_application_) return SourceError("the application's start is missing");
  } else if (kind == "end") {
    application->second->Finish(IntegerAt(line, "time"));
    applications_.erase(application);
  } else {
    application->second->Read(std::move(line));
  }
  return {};
}

void SpoolReader::Finish() {
  for (const auto& [run, application] : applications_) application->Finish(std::nullopt);
  applications_.clear();
}

}  // namespace fireline::lineage
