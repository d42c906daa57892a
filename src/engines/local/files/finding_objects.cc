#include <fnmatch.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "core/error.h"
#include "core/secrets.h"
#include "engines/local/files/finding.h"
#include "engines/local/storage/storage.h"

namespace fireline {
namespace {

using Segments = std::span<const std::string>;

std::vector<std::string> SegmentsOf(std::string_view path) {
  auto segments = path | std::views::split('/') | std::ranges::to<std::vector<std::string>>();
  std::erase(segments, "");
  return segments;
}

/// As on disk: `**` is any folders, and a folder that matches gives all that it holds.
bool MatchesKey(Segments key, Segments pattern) {
  if (pattern.empty()) return std::ranges::none_of(key, IsHidden);
  if (key.empty()) return false;
  if (pattern[0] == "**") {
    return MatchesKey(key, pattern.subspan(1)) ||
           (!IsHidden(key[0]) && MatchesKey(key.subspan(1), pattern));
  }
  return (!IsHidden(key[0]) || IsHidden(pattern[0])) &&
         fnmatch(pattern[0].c_str(), key[0].c_str(), 0) == 0 &&
         MatchesKey(key.subspan(1), pattern.subspan(1));
}

Status RefuseTableKey(const std::string& url) {
  for (const auto& [mark, format] :
       {std::pair("/_delta_log/", "a Delta"), {"/.hoodie/", "a Hudi"}}) {
    if (url.contains(mark)) return TableFormatError(url.substr(0, url.find(mark)), format);
  }
  if (const std::size_t folder = url.rfind("/metadata/");
      folder != std::string::npos && url.contains(".metadata.json"))
    return TableFormatError(url.substr(0, folder), "an Iceberg");
  return {};
}

/// A partition of a table is no more a list of its rows than the whole is.
Status RefuseTablesAbove(std::string root) {
  for (const std::size_t bucket = root.find("://") + 3; root.find('/', bucket) != root.npos;) {
    root.resize(root.rfind('/'));
    for (const char* log : {"/_delta_log/_last_checkpoint", "/_delta_log/00000000000000000000.json",
                            "/.hoodie/hoodie.properties"}) {
      // A reader may be allowed only its own prefix.
      if (OpenInput(root + log)) return RefuseTableKey(root + log);
    }
  }
  return {};
}

}  // namespace

Result<std::vector<SourceFile>> FindObjects(const std::string& url) {
  if (WithoutCredentials(url) != url && url.contains('@'))
    return UsageError(
        "an S3 URL takes no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
  const std::size_t wildcard = url.find_first_of("*?[");
  std::string root = url.substr(0, wildcard == url.npos ? url.npos : url.rfind('/', wildcard));
  const std::vector<std::string> pattern = SegmentsOf(url.substr(root.size()));
  if (SegmentsOf(root).size() < 2) return SourceError("cannot read {}: it names no bucket", url);
  root.resize(root.find_last_not_of('/') + 1);
  const Result<std::vector<StoredObject>> objects = ListObjects(root);
  if (!objects) return SourceError("cannot read {}: {}", url, objects.error().message);
  if (objects->empty())
    return SourceError("cannot read {}: there is no such object or folder", url);
  std::vector<SourceFile> files;
  for (const StoredObject& object : *objects) {
    const std::string name = object.url.substr(std::min(root.size() + 1, object.url.size()));
    if (!name.empty()) FIRELINE_TRY(RefuseTableKey(object.url));
    if (MatchesKey(SegmentsOf(name), pattern))
      files.push_back({object.url, name, object.bytes, object.modified});
  }
  if (files.empty())
    return SourceError("{} {}", url, pattern.empty() ? "holds no data files" : "matches no files");
  if (!files[0].name.empty()) FIRELINE_TRY(RefuseTablesAbove(root));
  return files;
}

}  // namespace fireline
