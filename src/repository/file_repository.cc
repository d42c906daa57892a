#include <utility>

#include "core/error.h"
#include "disk/locked_file.h"
#include "repository/repository.h"

namespace fireline::repository {
namespace {

class FileRepository final : public Repository {
 public:
  FileRepository(std::string path, std::stop_token stop)
      : path_(std::move(path)), stop_(std::move(stop)) {}

  Result<bool> Load(const RunVisitor& visit) override {
    const std::string text = FIRELINE_TRY(ReadIfAny(path_));
    const Status read = ReadRuns(text, visit);
    if (!read) return NotARepository(read.error());
    return !text.empty();
  }

  Status CheckWritable() override { return CheckReplaceable(path_); }

  Status Save(const Run& run) override {
    const auto add_run = [&](std::string_view text) {
      const Result<std::string> updated = WithRun(text, run);
      return updated ? updated : NotARepository(updated.error());
    };
    return UpdateFile(path_, add_run, stop_);
  }

 private:
  [[nodiscard]] std::unexpected<Error> NotARepository(const Error& cause) const {
    return SourceError("{} is not a Deequ metrics repository: {}", path_, cause.message);
  }

  std::string path_;
  std::stop_token stop_;
};

/// `s3` for `s3://bucket/key`, and nothing for a plain path.
std::string SchemeOf(const std::string& path) {
  const std::size_t slash = path.find('/');
  const bool has_scheme = slash != std::string::npos && slash > 1 && path[slash - 1] == ':';
  return has_scheme ? path.substr(0, slash - 1) : "";
}

}  // namespace

Result<std::unique_ptr<Repository>> OpenFileRepository(const std::string& path,
                                                       const std::stop_token& stop) {
  if (path.starts_with("file:///")) return OpenFileRepository(path.substr(7), stop);
  if (path.starts_with("file:/") && !path.starts_with("file://"))
    return OpenFileRepository(path.substr(5), stop);
  if (const std::string scheme = SchemeOf(path); !scheme.empty()) {
    return UsageError(
        "a repository in {}: cannot be locked; give --repository a mounted path or table:NAME",
        scheme);
  }
  if (path.empty() || path.ends_with('/')) return UsageError("the repository needs a file's name");
  return std::make_unique<FileRepository>(path, stop);
}

}  // namespace fireline::repository
