#include <arrow/filesystem/s3fs.h>
#include <arrow/io/interfaces.h>

#include "engines/arrow/arrow_status.h"
#include "engines/arrow/s3.h"
#include "publish/emit/emitter.h"

namespace fireline::publish {

Status PutInS3(const Settings& settings, const std::string& key, const std::string& content) {
  const std::string path = settings.Text("s3.bucket") + '/' + key;
  const auto put = [&]() -> Status {
    arrow::fs::S3Options options = FIRELINE_TRY(DefaultS3Options());
    if (const std::optional<std::string> access_key = settings.Find("s3.access_key"))
      options.ConfigureAccessKey(*access_key, settings.Text("s3.secret_key"));
    options.region = settings.Text("s3.region");
    options.endpoint_override = settings.Text("s3.endpoint");
    options.retry_strategy = arrow::fs::S3RetryStrategy::GetAwsStandardRetryStrategy(2);
    options.allow_delayed_open = true;  // One PutObject, rather than a multipart upload.
    const auto store = FIRELINE_TRY(FromArrow(arrow::fs::S3FileSystem::Make(options)));
    const auto object = FIRELINE_TRY(FromArrow(store->OpenOutputStream(path, {})));
    FIRELINE_TRY(FromArrow(object->Write(content)));
    return FromArrow(object->Close());
  };
  if (const Status done = put(); !done)
    return SourceError("cannot write s3://{}: {}", path, done.error().message);
  return {};
}

}  // namespace fireline::publish
