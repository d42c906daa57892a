#include "publish/emit/emitter.h"

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "core/uuid.h"
#include "disk/locked_file.h"

namespace fireline::publish {
namespace {

/// Writes one array each time, with all the proposals that it has had.
class ArrayEmitter final : public Emitter {
 public:
  explicit ArrayEmitter(std::function<Status(const std::string&)> put) : put_(std::move(put)) {}

  Undelivered Send(std::span<const Json> messages) override {
    for (const Json& message : messages) {
      if (known_.insert(lineage::Dumped(message)).second) all_.push_back(message);
    }
    const Status written = put_(all_.dump(4, ' ', true, Json::error_handler_t::replace) + '\n');
    if (written) return {};
    return {{std::from_range, messages}, written.error().message};
  }

 private:
  std::function<Status(const std::string&)> put_;
  std::set<std::string> known_;
  Json all_ = Json::array();
};

Status PutInFile(const std::filesystem::path& path, const std::string& content) {
  const std::error_code error = ReplaceFile(path, content);
  if (!error) return {};
  return SourceError("cannot write {}: {}", path.string(), error.message());
}

Result<std::string> S3KeyOf(const Settings& settings) {
  const std::string name =
      settings.Text("s3.filename", "datahub_ingest_" + NewUuid() + "_mcps.json");
  if (name.ends_with('/')) return UsageError("spark.datahub.s3.filename must not end with a slash");
  const std::string key = ReplaceAll(settings.Text("s3.prefix") + '/' + name, "//", "/");
  return key.substr(key.find_first_not_of('/'));
}

}  // namespace

Result<std::unique_ptr<Emitter>> MakeEmitter(Format format, const Settings& settings) {
  if (format == Format::kOpenLineage) return MakeOpenLineageEmitter(settings);
  const std::string kind = AsciiLower(settings.Text("emitter", "rest"));
  if (kind == "rest") return MakeRestEmitter(settings);
  if (kind == "kafka") return MakeKafkaEmitter(settings);
  if (kind != "file" && kind != "s3")
    return UsageError("spark.datahub.emitter must be rest, kafka, file or s3, not {}",
                      Quoted(kind));
  const char* needed = kind == "file" ? "file.filename" : "s3.bucket";
  if (!settings.Find(needed))
    return UsageError("the {} emitter needs spark.datahub.{}", kind, needed);
  if (kind == "s3") {
    const std::string key = FIRELINE_TRY(S3KeyOf(settings));
    // The SDK takes a profile only from the environment, which must not change while it sends.
    if (const auto profile = settings.Find("s3.profile"))
      setenv("AWS_PROFILE", profile->c_str(), 1);
    return std::make_unique<ArrayEmitter>(std::bind_front(PutInS3, settings, key));
  }
  return std::make_unique<ArrayEmitter>(std::bind_front(PutInFile, settings.Text(needed)));
}

}  // namespace fireline::publish
