#include "verify/run_keeping.h"

#include <filesystem>

#include "core/error.h"
#include "core/secrets.h"
#include "core/text.h"

namespace fireline {
namespace {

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
