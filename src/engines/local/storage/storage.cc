#include "engines/local/storage/storage.h"

#include <algorithm>
#include <map>
#include <mutex>

#include <arrow/io/file.h>

#include "core/environment.h"
#include "core/error.h"
#include "engines/arrow/arrow_status.h"
#include "engines/arrow/s3.h"

namespace fireline {
namespace {

constexpr int kMostS3Attempts = 6;

std::string EitherVariable(const char* first, const char* second) {
  const std::string value = FromEnvironment(first);
  return value.empty() ? FromEnvironment(second) : value;
}

/// `bucket/key`
std::string PathOfUrl(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  return std::string(url.substr(0, url.find_last_not_of('/') + 1));
}

/// A bucket's client keeps its connections. A listing, which starts every run, makes it anew, since
/// the environment may have changed.
Result<std::shared_ptr<arrow::fs::S3FileSystem>> ClientFor(const std::string& path, bool anew) {
  static std::mutex mutex;
  static auto& clients = *new std::map<std::string, std::shared_ptr<arrow::fs::S3FileSystem>>;
  const std::string bucket = path.substr(0, path.find('/'));
  const std::scoped_lock lock(mutex);
  if (!anew && clients.contains(bucket)) return clients[bucket];
  arrow::fs::S3Options options = FIRELINE_TRY(DefaultS3Options());
  options.retry_strategy = arrow::fs::S3RetryStrategy::GetAwsDefaultRetryStrategy(kMostS3Attempts);
  options.endpoint_override = EitherVariable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
  options.region = EitherVariable("AWS_REGION", "AWS_DEFAULT_REGION");
  if (options.region.empty() && options.endpoint_override.empty())
    options.region = FIRELINE_TRY(FromArrow(arrow::fs::ResolveS3BucketRegion(bucket)));
  auto client = FIRELINE_TRY(FromArrow(arrow::fs::S3FileSystem::Make(options)));
  return clients[bucket] = std::move(client);
}

}  // namespace

bool IsObjectUrl(std::string_view path) {
  return path.starts_with("s3://") || path.starts_with("s3a://");
}

Result<std::shared_ptr<arrow::io::RandomAccessFile>> OpenInput(const std::string& path) {
  if (!IsObjectUrl(path)) return FIRELINE_TRY(FromArrow(arrow::io::ReadableFile::Open(path)));
  const std::string object = PathOfUrl(path);
  return FromArrow(FIRELINE_TRY(ClientFor(object, false))->OpenInputFile(object));
}

Result<std::vector<StoredObject>> ListObjects(const std::string& url) {
  const std::string path = PathOfUrl(url);
  if (path.empty() || path.starts_with('/')) return SourceError("it names no bucket");
  const auto client = FIRELINE_TRY(ClientFor(path, true));
  arrow::fs::FileInfoVector found = {FIRELINE_TRY(FromArrow(client->GetFileInfo(path)))};
  if (found[0].IsDirectory()) {
    arrow::fs::FileSelector below;
    below.base_dir = path;
    below.recursive = true;
    found = FIRELINE_TRY(FromArrow(client->GetFileInfo(below)));
  }
  std::vector<StoredObject> objects;
  for (const arrow::fs::FileInfo& info : found) {
    if (!info.IsFile()) continue;
    objects.push_back({url.substr(0, url.find("://") + 3) + info.path(), info.size(),
                       info.mtime().time_since_epoch().count()});
  }
  std::ranges::sort(objects, {}, &StoredObject::url);
  return objects;
}

}  // namespace fireline
