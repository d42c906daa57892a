#include "publish/outbox_file.h"

#include <sys/file.h>

#include <cerrno>
#include <cstring>
#include <ranges>

#include "core/clock.h"
#include "core/error.h"
#include "core/uuid.h"
#include "disk/locked_file.h"

namespace fireline::publish {
namespace {

constexpr int kOutboxFormat = 1;

}  // namespace

OutboxFile OutboxFile::New(const std::filesystem::path& outbox) {
  return OutboxFile(outbox / fmt::format("{}-{}{}", MicrosNow(), NewUuid().substr(0, 8), kEnding));
}

bool OutboxFile::Claim() {
  claim_ = std::make_unique<Descriptor>(path_, O_RDWR);
  std::error_code absent;
  return flock(claim_->number(), LOCK_EX | LOCK_NB) == 0 && exists(path_, absent);
}

Result<Parcel> OutboxFile::Read() const {
  const std::string text = FIRELINE_TRY(ReadIfAny(path_));
  std::vector<Json> lines;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line(part);
    if (line.empty()) continue;
    if (!CheckJson(line))
      return SourceError("{}: line {} is damaged", path_.string(), lines.size() + 1);
    lines.push_back(ParseJson(line));
  }
  if (lines.empty() || lineage::IntegerAt(lines[0], "outbox") != kOutboxFormat)
    return SourceError("{} is damaged, or needs a later version of Fireline", path_.string());
  Parcel parcel{{lineage::TextAt(lines[0], "format") == "openlineage" ? Format::kOpenLineage
                                                                      : Format::kDataHub},
                {lines.begin() + 1, lines.end()}};
  for (const auto& [name, value] : MemberOf(lines[0], "settings").items()) {
    if (value.is_string()) parcel.destination.settings.Set(name, value);
  }
  return parcel;
}

Status OutboxFile::Write(const Parcel& parcel) {
  std::string text = lineage::Dumped(
      {{"outbox", kOutboxFormat},
       {"format", parcel.destination.format == Format::kDataHub ? "datahub" : "openlineage"},
       {"settings", parcel.destination.settings.WithoutSecrets().values()}});
  for (const Json& message : parcel.messages) text += '\n' + lineage::Dumped(message);
  std::error_code error;
  create_directories(path_.parent_path(), error);
  const std::filesystem::path partial = path_.string() + ".partial";
  remove(partial, error);
  if (WriteDurably(partial, text + '\n', path_)) {
    auto claim = std::make_unique<Descriptor>(partial, O_RDWR);
    flock(claim->number(), LOCK_EX);
    if (std::rename(partial.c_str(), path_.c_str()) == 0) {
      claim_ = std::move(claim);
      return {};
    }
  }
  auto failure = SourceError("cannot write {}: {}", path_.string(), std::strerror(errno));
  remove(partial, error);
  return failure;
}

Status OutboxFile::Remove() {
  if (!claim_ || unlink(path_.c_str()) == 0) return {};
  return SourceError("cannot remove {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace fireline::publish
