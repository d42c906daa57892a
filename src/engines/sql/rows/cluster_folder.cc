#include "engines/sql/rows/cluster_folder.h"

#include <filesystem>
#include <string_view>

#include "core/error.h"
#include "core/percent_decoding.h"
#include "engines/sql/source/sources.h"

namespace fireline {
namespace {

enum class FolderState { kAbsent, kEmpty, kTaken };

/// The server has a working folder of its own, which nobody means.
std::string ClusterPlace(const std::string& folder) {
  std::string place = folder.contains(":/")
                          ? folder
                          : std::filesystem::absolute(folder).lexically_normal().string();
  while (place.size() > 1 && place.ends_with('/')) place.pop_back();
  return place;
}

/// A server and a user may spell one place with different schemes, or leave out its host.
struct ClusterPath {
  explicit ClusterPath(std::string_view url) {
    if (const std::size_t scheme = url.find(":/"); scheme != std::string_view::npos)
      url.remove_prefix(scheme + 1);
    if (url.starts_with("//")) {
      host = url.substr(2, url.find_first_of(":/", 2) - 2);
      url.remove_prefix(std::min(url.find('/', 2), url.size()));
    }
    path = (std::filesystem::path(url) / "").lexically_normal();
    // On a file system that the cluster shares with us, a link may lead there.
    std::error_code absent;
    if (const auto real = std::filesystem::canonical(url, absent); host.empty() && !absent)
      path = real / "";
  }

  [[nodiscard]] bool MayHold(const ClusterPath& file) const {
    return file.path.starts_with(path) && (host.empty() || file.host.empty() || host == file.host);
  }

  std::string host;
  std::string path;  ///< With a slash at the end, so that a prefix is a whole folder.
};

/// A glob for every name but this one.
std::string AnyNameBut(std::string_view name) {
  std::string glob = fmt::format("{{{}?*", name);
  for (std::size_t i = 0; i < name.size(); ++i) {
    glob += fmt::format(",{}[^{}]*", name.substr(0, i), name[i]);
    if (i > 0) glob += fmt::format(",{}", name.substr(0, i));
  }
  return glob + '}';
}

/// `_temporary`, which a job that died leaves behind, is no data.
Result<FolderState> StateOfFolder(SqlSession& session, const std::string& place) {
  if (FIRELINE_TRY(AnyFileMatches(session, place + '/' + AnyNameBut("_temporary"))))
    return FolderState::kTaken;
  if (!FIRELINE_TRY(AnyFileMatches(session, place))) return FolderState::kAbsent;
  const ResultRows files = FIRELINE_TRY(
      FetchAll(session, fmt::format("SELECT 1 FROM {} LIMIT 1", FilesSql("binaryFile", place))));
  if (!files.empty()) return UsageError("{} is a file, and a folder is needed", place);
  return FolderState::kEmpty;
}

Result<FolderState> WritableState(SqlSession& session, const std::string& folder, bool overwrite) {
  const FolderState state = FIRELINE_TRY(StateOfFolder(session, ClusterPlace(folder)));
  if (state == FolderState::kTaken && !overwrite)
    return UsageError("{} already holds data; --overwrite replaces it", folder);
  return state;
}

}  // namespace

Status CheckClusterFolder(SqlSession& session, const std::string& query, const std::string& folder,
                          bool overwrite) {
  if (session.settings().dialect != Dialect::kSpark)
    return UsageError("Trino cannot write rows to a folder; each result has a failing_query");
  if (folder.find_first_of("*?[]{}\\") != std::string::npos)
    return UsageError("Spark would take {} for a glob, so it cannot be written to", folder);
  if (FIRELINE_TRY(WritableState(session, folder, overwrite)) != FolderState::kTaken) return {};
  // Spark empties the folder before it reads a row.
  const ClusterPath place(ClusterPlace(folder));
  for (const std::string& file : FIRELINE_TRY(session.InputFiles(query))) {
    if (place.MayHold(ClusterPath(PercentDecoded(file))))
      return UsageError("{} holds the source or another input, so it cannot be written to", folder);
  }
  return {};
}

Result<std::int64_t> WriteClusterFolder(SqlSession& session, const std::string& query,
                                        const std::string& folder, bool overwrite) {
  const std::string place = ClusterPlace(folder);
  const FolderState state = FIRELINE_TRY(WritableState(session, folder, overwrite));
  Status written = session.WriteParquet(query, place, overwrite || state == FolderState::kEmpty);
  if (!written && written.error().kind == ErrorKind::kEvaluation)
    return UsageError("cannot write {}: {}", folder, written.error().message);
  FIRELINE_TRY(written);
  return FIRELINE_TRY(FetchAll(session, "SELECT count(*) FROM " + FilesSql("parquet", place)))[0][0]
      .integer();
}

}  // namespace fireline
