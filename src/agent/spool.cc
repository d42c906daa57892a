#include "agent/spool.h"

#include <sys/file.h>

#include <algorithm>
#include <cerrno>

#include "core/calendar.h"
#include "core/environment.h"
#include "core/error.h"
#include "core/text.h"
#include "disk/descriptor.h"
#include "disk/locked_file.h"
#include "net/pause.h"
#include "report/json_writer.h"

namespace fireline::agent {
namespace {

namespace fs = std::filesystem;

constexpr int kSpoolVersion = 1;
constexpr std::string_view kSpoolEnding = ".spool";
constexpr std::string_view kRejectedFolder = "rejected";
/// After so many results in a row have found no service, the rest are not tried.
constexpr int kMostFruitlessSends = 2;

struct SpoolEntry {
  std::string url;
  Submission submission;
};

/// `kUsage` if the file is damaged; any other error may pass.
Result<SpoolEntry> ReadSpoolEntry(const fs::path& file) {
  const std::string content = FIRELINE_TRY(ReadIfAny(file));
  const std::string head = content.substr(0, content.find('\n'));
  const Json json = CheckJson(head) ? ParseJson(head) : Json();
  const Json& version = MemberOf(json, "version");
  if (version.is_number() && version > kSpoolVersion)
    return SourceError("{} needs a later version of Fireline", file.string());
  const auto text = [&](const char* key) { return TextIn(json, key).value_or(""); };
  SpoolEntry entry{text("url"),
                   {text("key"), text("run_time"), text("suite"),
                    std::string(TrimBlanks(std::string_view(content).substr(head.size())))}};
  const auto fits_header = [](const std::string& value) {
    return !value.empty() && Printable(value) == value;
  };
  if (version != kSpoolVersion || entry.url.empty() || !fits_header(entry.submission.key) ||
      !fits_header(entry.submission.run_time) || !Json::accept(entry.submission.body)) {
    return UsageError("the file is damaged");
  }
  return entry;
}

/// The right to send one file, for as long as this lives. It ends with its process.
class Claim {
 public:
  enum class State { kOurs, kBusy, kGone };

  // Over NFS an exclusive lock needs a file that is open for writing.
  explicit Claim(const fs::path& file) : file_(file), lock_(file, O_RDWR | O_NOFOLLOW) {}

  /// A file that cannot be locked at all is ours: the key still keeps a second copy out.
  [[nodiscard]] State Try() const {
    if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return State::kBusy;
    std::error_code unknown;
    return fs::exists(file_, unknown) || unknown ? State::kOurs : State::kGone;
  }

 private:
  fs::path file_;
  Descriptor lock_;
};

Delivery Waiting(const fs::path& file, const std::string& suite, std::string_view reason) {
  return {suite, Delivery::State::kWaiting,
          fmt::format("{}; the results wait in {}", reason, file.string())};
}

Delivery Rejected(const fs::path& file, const std::string& suite, std::string_view reason) {
  return {suite, Delivery::State::kRejected,
          fmt::format("{}; the results are set aside in {}", reason, file.string())};
}

}  // namespace

Result<std::filesystem::path> DefaultSpoolFolder() {
  using std::filesystem::path;
  if (path named = FromEnvironment("FIRELINE_SPOOL"); !named.empty()) return named;
  if (const path state = FromEnvironment("XDG_STATE_HOME"); !state.empty())
    return state / "fireline/spool";
  if (const path home = FromEnvironment("HOME"); !home.empty())
    return home / ".local/state/fireline/spool";
  return UsageError("there is no home folder to keep unsaved results in; give --spool");
}

Result<std::filesystem::path> Spool::Add(const Submission& submission) const {
  std::error_code error;
  if (fs::create_directories(folder_, error)) fs::permissions(folder_, fs::perms::owner_all, error);
  if (error) return SourceError("cannot make {}: {}", folder_.string(), error.message());
  const std::string name =
      fmt::format("{:017}-{}", ParseTimestamp(submission.run_time).value_or(0), submission.key);
  fs::path file = folder_ / (name + std::string(kSpoolEnding));
  const std::string head = JsonObject()
                               .CountIfAny("version", kSpoolVersion)
                               .Text("url", service_->url())
                               .Text("key", submission.key)
                               .Text("run_time", submission.run_time)
                               .Text("suite", submission.suite)
                               .ToString();
  error = ReplaceFile(file, head + '\n' + submission.body + '\n');
  if (error) return SourceError("cannot write {}: {}", file.string(), error.message());
  fsync(Descriptor(folder_, O_RDONLY | O_DIRECTORY).number());
  return file;
}

Delivery Spool::Send(const fs::path& file, const std::string& suite) const {
  const Claim claim(file);
  Claim::State state = claim.Try();
  for (; state == Claim::State::kBusy; state = claim.Try()) {
    if (!Pause(std::chrono::milliseconds(20), service_->stop()))
      return Waiting(file, suite, "stopped");
  }
  if (state == Claim::State::kGone) {
    const fs::path aside = folder_ / kRejectedFolder / file.filename();
    std::error_code absent;
    return fs::exists(aside, absent) ? Rejected(aside, suite, "the service refused them")
                                     : Delivery{suite};
  }
  const Result<SpoolEntry> entry = ReadSpoolEntry(file);
  return entry ? SendLocked(file, entry->submission) : Waiting(file, suite, entry.error().message);
}

Result<std::vector<Delivery>> Spool::Flush() const {
  std::error_code error;
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (entry.path().extension() == kSpoolEnding) files.push_back(entry.path());
  }
  if (error && error != std::errc::no_such_file_or_directory)
    return SourceError("cannot read {}: {}", folder_.string(), error.message());
  std::ranges::sort(files);

  std::vector<Delivery> deliveries;
  int fruitless = 0;
  for (const fs::path& file : files) {
    const Claim claim(file);
    if (claim.Try() != Claim::State::kOurs) continue;
    const Result<SpoolEntry> entry = ReadSpoolEntry(file);
    if (entry && entry->url != service_->url()) continue;
    if (!entry) {
      const std::string name = file.filename().string();
      deliveries.push_back(entry.error().kind == ErrorKind::kUsage
                               ? SetAside(file, name, entry.error().message)
                               : Delivery{name, Delivery::State::kWaiting, entry.error().message});
    } else if (fruitless >= kMostFruitlessSends) {
      deliveries.push_back(Waiting(file, entry->submission.suite, "the service is away"));
    } else {
      deliveries.push_back(SendLocked(file, entry->submission));
      fruitless = deliveries.back().service_is_away ? fruitless + 1 : 0;
    }
  }
  return deliveries;
}

Delivery Spool::SendLocked(const fs::path& file, const Submission& submission) const {
  const SaveOutcome outcome = service_->Save(submission);
  if (outcome.kind == SaveOutcome::Kind::kRejected)
    return SetAside(file, submission.suite, outcome.reason);
  if (outcome.kind == SaveOutcome::Kind::kSaved) {
    std::error_code sent_again_under_its_key;
    fs::remove(file, sent_again_under_its_key);
    return {submission.suite};
  }
  Delivery delivery = Waiting(file, submission.suite, outcome.reason);
  delivery.service_is_away = outcome.kind == SaveOutcome::Kind::kUnavailable;
  return delivery;
}

Delivery Spool::SetAside(const fs::path& file, const std::string& suite,
                         const std::string& reason) const {
  const fs::path aside = folder_ / kRejectedFolder / file.filename();
  std::error_code error;
  fs::create_directory(aside.parent_path(), error);
  fs::rename(file, aside, error);
  return error ? Waiting(file, suite, reason) : Rejected(aside, suite, reason);
}

}  // namespace fireline::agent
