#include "engines/local/incremental/file_memory.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <system_error>
#include <utility>

#include "core/text.h"

namespace fireline {
namespace {

using namespace std::chrono_literals;

/// An answer is dropped once this many runs have added to its record without wanting it.
constexpr std::uint32_t kRevisionsKept = 4;
constexpr std::size_t kMostUnsavedBytes = std::size_t{64} << 20;

std::chrono::nanoseconds Since1970(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// A program can put a file's modification time back, but not its change time.
Result<Digest> IdentityOnDisk(const SourceFile& file) {
  if (file.modified) return DigestOf(file.name, file.bytes, *file.modified);
  struct stat status{};
  if (stat(file.path.c_str(), &status) != 0)
    return SourceError("cannot read {}: {}", file.path, std::generic_category().message(errno));
  const std::chrono::nanoseconds changed = Since1970(status.st_ctim);
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  // Within one tick of the file system's clock, the file could change again and look the same.
  const std::chrono::nanoseconds tick = status.st_ctim.tv_nsec == 0 ? 2s : 10ms;
  const bool is_settled = std::chrono::abs(now - changed) > tick;
  return DigestOf(file.name, status.st_size, status.st_ino, status.st_mtim.tv_sec,
                  status.st_mtim.tv_nsec, changed.count(), is_settled ? 0 : now.count());
}

}  // namespace

Status FileMemory::Track(std::span<const SourceFile> files) {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, std::string> shelved = FIRELINE_TRY(shelf_.Records());
  const auto track = [&](const std::string& path, const std::string& name, const Digest& identity) {
    const auto stored = shelved.extract(name);
    File& file = files_[path];
    if (file.record.revision > 0 && file.record.identity == identity) return;
    Result<StateRecord> record = stored ? Unseal<StateRecord>(stored.mapped()) : DamagedBytes();
    const bool is_current = record && record->identity == identity;
    file = {name, is_current ? *std::move(record) : StateRecord{identity}, stored && !is_current};
    ++file.record.revision;
  };
  track(kAllFiles, kAllFiles, {});
  const std::filesystem::path here = std::filesystem::current_path();
  for (const SourceFile& file : files)
    track(file.path, file.modified ? file.path : (here / file.path).lexically_normal().string(),
          FIRELINE_TRY(IdentityOnDisk(file)));
  unsaved_.forgotten.clear();
  for (const auto& [name, content] : shelved) unsaved_.forgotten.push_back(name);
  return {};
}

Digest FileMemory::IdentityOf(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  return files_.at(path).record.identity;
}

StateRecord::Entry* FileMemory::Use(const std::string& path, const Digest& question) {
  StateRecord& record = files_.at(path).record;
  const auto entry = record.entries.find(question);
  if (entry == record.entries.end()) return nullptr;
  entry->second.last_used = record.revision;
  return &entry->second;
}

bool FileMemory::Holds(const std::string& path, const Digest& question) {
  const std::scoped_lock lock(mutex_);
  return Use(path, question) != nullptr;
}

std::optional<std::string> FileMemory::RecallSealed(const std::string& path,
                                                    const Digest& question) {
  const std::scoped_lock lock(mutex_);
  const StateRecord::Entry* entry = Use(path, question);
  if (entry == nullptr) return std::nullopt;
  if (entry->is_attached && unsaved_.attachments.contains(entry->bytes))
    return unsaved_.attachments.at(entry->bytes);
  Result<std::string> sealed = AnswerIn(*entry, shelf_);
  return sealed ? std::optional(*std::move(sealed)) : std::nullopt;
}

void FileMemory::Remember(const std::string& path, const Digest& question, std::string sealed,
                          bool attach) {
  const std::scoped_lock lock(mutex_);
  File& file = files_.at(path);
  unsaved_bytes_ += sealed.size();
  file.record.Put(question, std::move(sealed), attach, unsaved_);
  file.has_news = true;
  if (unsaved_bytes_ > kMostUnsavedBytes) Shelve();
}

void FileMemory::Forget(const std::string& path, const Digest& question) {
  const std::scoped_lock lock(mutex_);
  files_.at(path).record.entries.erase(question);
}

void FileMemory::Count(const std::string& path, bool was_read) {
  const std::scoped_lock lock(mutex_);
  was_read_[path] |= was_read;
}

void FileMemory::Note(std::string note) {
  const std::scoped_lock lock(mutex_);
  notes_.insert(std::move(note));
}

void FileMemory::Shelve() {
  for (auto& [path, file] : files_) {
    if (!std::exchange(file.has_news, false)) continue;
    std::erase_if(file.record.entries, [&](const auto& entry) {
      return file.record.revision - entry.second.last_used >= kRevisionsKept;
    });
    unsaved_.records.push_back(file.record.ToShelve(file.shelf_name));
  }
  const StateShelf::Changes changes = std::exchange(unsaved_, {});
  unsaved_bytes_ = 0;
  if (shelved_ && !(changes.records.empty() && changes.forgotten.empty()))
    shelved_ = shelf_.Apply(changes);
}

Status FileMemory::Save() {
  const std::scoped_lock lock(mutex_);
  Shelve();
  return shelved_;
}

std::vector<std::string> FileMemory::Notes() const {
  const std::scoped_lock lock(mutex_);
  const auto read = std::ranges::count_if(was_read_, [](const auto& file) { return file.second; });
  std::vector<std::string> notes = {
      fmt::format("read {} of {}", WithCommas(read), Counted(std::ssize(was_read_), "file"))};
  notes.append_range(notes_);
  for (std::string& note : notes) note.insert(0, "incremental: ");
  return notes;
}

}  // namespace fireline
