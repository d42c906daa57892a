#include "engines/sql/rows/cluster_folder.h"

#include <filesystem>
#include <string_view>

#include "core/error.h"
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

/// Without the scheme and host, which a server and a user may spell differently, and with a slash
/// at the end, so that a prefix is a whole folder.
std::string PathPartOf(std::string_view url) {
  if (const std::size_t scheme = url.find(":/"); scheme != std::string_view::npos)
    url.remove_prefix(scheme + 1);
  if (url.starts_with("//")) url.remove_prefix(std::min(url.find('/', 2), url.size()));
  return (std::filesystem::path(url) / "").lexically_normal();
}

/// `_temporary`, which a job that died leaves behind, is no data.
Result<FolderState> StateOfFolder(SqlSession& session, const std::string& place) {
  if (FIRELINE_TRY(AnyFileMatches(session, place + "/{[^_]*,_[^t]*}"))) return FolderState::kTaken;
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

/// One of the source's files, if the server can tell.
Result<std::optional<std::string>> AnySourceFile(SqlSession& session, const Relation& source) {
  const Result<ResultRows> first = FetchAll(
      session,
      fmt::format("SELECT url_decode(replace(input_file_name(), '+', '%2B')) FROM {} LIMIT 1",
                  source.from));
  if (!first && first.error().kind != ErrorKind::kEvaluation) return std::unexpected(first.error());
  if (!first || first->empty() || first->front()[0].string().empty()) return std::nullopt;
  return first->front()[0].string();
}

}  // namespace

Status CheckClusterFolder(SqlSession& session, const Relation& source, const std::string& folder,
                          bool overwrite) {
  if (!source.IsSpark())
    return UsageError("Trino cannot write rows to a folder; each result has a failing_query");
  if (folder.find_first_of("*?[]{}\\") != std::string::npos)
    return UsageError("Spark would take {} for a glob, so it cannot be written to", folder);
  if (FIRELINE_TRY(WritableState(session, folder, overwrite)) != FolderState::kTaken) return {};
  // Spark empties the folder before it reads a row.
  const std::optional<std::string> file = FIRELINE_TRY(AnySourceFile(session, source));
  if (file && PathPartOf(*file).starts_with(PathPartOf(ClusterPlace(folder))) &&
      FIRELINE_TRY(AnyFileMatches(
          session, ClusterPlace(folder) + '/' +
                       PathPartOf(*file).substr(PathPartOf(ClusterPlace(folder)).size()))))
    return UsageError("{} holds the source, so it cannot be written to", folder);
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
