#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "disk/descriptor.h"
#include "fireline/error.h"

namespace fireline {

/// Whether `inner` is `outer` or lies below it, once links are followed. Neither need exist.
bool IsWithin(const std::filesystem::path& inner, const std::filesystem::path& outer);

/// Fails if the next run on `source`, a folder or a glob, would read what is written to `folder`.
Status CheckOutsideSource(const std::string& folder, const std::string& source);

/// A folder of Parquet files that appears whole or not at all. Until `Commit` it is a hidden folder
/// beside its place, whose files have hidden names too. If its writer is killed, the next one for
/// that place removes it.
class StagedFolder {
 public:
  /// Fails if the folder could not be committed, so that a long run is not wasted.
  static Status CheckPlace(const std::string& folder, bool overwrite);
  static Result<std::unique_ptr<StagedFolder>> Begin(const std::string& folder, bool overwrite);

  /// Removes what was not committed, and what a commit replaced.
  ~StagedFolder();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Where to write a file. They sort by their numbers, which may have gaps.
  [[nodiscard]] std::string PartPath(std::size_t number) const;

  /// Gives the files their names and puts them on the disk. It is the slow part of a commit, and
  /// the one that can run out of space.
  Status Seal();
  /// Moves a sealed folder to its place, in one step.
  Status Commit();

 private:
  StagedFolder(std::string name, std::filesystem::path place, std::filesystem::path stage,
               bool overwrite);

  std::string name_;
  std::filesystem::path place_;
  std::filesystem::path stage_;
  bool overwrite_;
  Descriptor lock_;  ///< Held for as long as the writer lives.
};

}  // namespace fireline
