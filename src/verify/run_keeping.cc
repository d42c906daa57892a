#include "verify/run_keeping.h"

#include <filesystem>

#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

/// A URL, or a query that holds URLs, without their `user:password@` and `?signature=…`.
std::string WithoutCredentials(std::string text) {
  for (std::size_t start = 0; (start = text.find("://", start)) != std::string::npos;) {
    start += 3;
    std::string url = text.substr(start, text.find_first_of(" \t\n'\"`", start) - start);
    const std::size_t length = url.size();
    // A secret key may hold a slash, but a host's port is never followed by an `@`.
    const std::size_t colon = url.find(':');
    if (const std::size_t at = url.rfind('@');
        at != std::string::npos && colon < at && colon < url.find('/'))
      url.erase(0, at + 1);
    // A `?` may also be a glob's.
    if (const std::size_t query = url.find('?');
        query != std::string::npos && url.find('=', query) < url.find('/', query))
      url.erase(query);
    text.replace(start, length, url);
  }
  return text;
}

/// `./orders/` and `orders` are one dataset.
std::string DatasetNameOf(const Source& source) {
  if (source.engine != "local" || source.name.contains("://"))
    return WithoutCredentials(source.name);
  const std::filesystem::path path = std::filesystem::path(source.name).lexically_normal();
  return (path.has_filename() ? path : path.parent_path()).string();
}

}  // namespace

RunKey RunKeyOf(const CheckOptions& options, const Source& source) {
  return {options.dataset.empty() ? DatasetNameOf(source) : options.dataset,
          options.at.value_or(source.now), options.tags};
}

Result<std::unique_ptr<RunStore>> OpenStoreOf(const CheckOptions& options) {
  return OpenRunStore(options.store, StoreAccess::kCreate, options.store_connection, options.stop);
}

Result<SavedRun> KeepRun(RunStore& store, const RunKey& key, const Schema& schema, Report& report) {
  const std::string source = std::exchange(report.source, WithoutCredentials(report.source));
  Result<SavedRun> saved = store.Save(key, report, StoredColumnsOf(schema));
  report.source = source;
  if (!saved) {
    saved.error().message.insert(0, "the run was not saved: ");
  } else if (saved->excluded) {
    report.notes.push_back(fmt::format(
        "this replaces run {0}, which stays out of baselines until 'history include {0}'",
        saved->id));
  }
  return saved;
}

}  // namespace fireline
