#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engines/local/files/listing.h"
#include "engines/saved/state_record.h"

namespace fireline {

/// What earlier runs learnt from each file of a source, for as long as the file stays the same.
/// It is a cache: whatever is missing or damaged is simply not recalled. Thread-safe.
class FileMemory {
 public:
  /// In place of a path, for what is known of several files together.
  static inline const std::string kAllFiles;

  /// The shelf must outlive it.
  explicit FileMemory(StateShelf& shelf) : shelf_(shelf) {}

  /// Loads what is known of the files, and forgets those that changed or are no longer listed.
  /// Call it before any of them is opened; the other methods take these files' paths.
  Status Track(std::span<const SourceFile> files);

  /// Changes whenever the file does.
  [[nodiscard]] Digest IdentityOf(const std::string& path) const;
  /// Whether there is an answer, which is then kept for longer. It may yet prove damaged.
  bool Holds(const std::string& path, const Digest& question);
  std::optional<std::string> RecallSealed(const std::string& path, const Digest& question);
  /// With `attach`, the answer has a file of its own however small it is.
  void Remember(const std::string& path, const Digest& question, std::string sealed,
                bool attach = false);
  void Forget(const std::string& path, const Digest& question);

  template <class T>
  std::optional<T> Recall(const std::string& path, const Digest& question) {
    const std::optional<std::string> sealed = RecallSealed(path, question);
    if (!sealed) return std::nullopt;
    Result<T> answer = Unseal<T>(*sealed);
    return answer ? std::optional(*std::move(answer)) : std::nullopt;
  }

  /// Counts a file that a scan covered, and whether it had to be read.
  void Count(const std::string& path, bool was_read);
  void Note(std::string note);

  /// For the report: how many files were read, and why.
  [[nodiscard]] std::vector<std::string> Notes() const;

  /// Stores what is new. A long scan does so as it goes, and a failure then is returned here.
  Status Save();

 private:
  struct File {
    std::string shelf_name;
    StateRecord record;
    bool has_news = false;
  };

  StateRecord::Entry* Use(const std::string& path, const Digest& question);
  void Shelve();

  StateShelf& shelf_;
  mutable std::mutex mutex_;
  std::map<std::string, File> files_;
  StateShelf::Changes unsaved_;
  std::size_t unsaved_bytes_ = 0;
  Status shelved_;
  std::map<std::string, bool> was_read_;
  std::set<std::string> notes_;
};

/// The answer that is remembered for a file, or else what `find` gives, which is then remembered.
/// `memory` may be null.
template <class T, class Find>
Result<T> RecallOrFind(FileMemory* memory, const std::string& path, const Digest& question,
                       const Find& find) {
  if (memory == nullptr) return find();
  if (std::optional<T> known = memory->Recall<T>(path, question)) return *std::move(known);
  Result<T> found = find();
  if (found) memory->Remember(path, question, Seal(*found));
  return found;
}

}  // namespace fireline
