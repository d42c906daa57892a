#include "store/run_store.h"

#include "core/error.h"
#include "core/regex.h"
#include "core/text.h"
#include "store/file_store.h"
#include "store/remote_store.h"

namespace fireline {

bool IsStoreUrl(std::string_view location) {
  const std::string lower = AsciiLower(location);
  return lower.starts_with("http://") || lower.starts_with("https://");
}

Result<std::unique_ptr<RunStore>> OpenRunStore(const std::string& location, StoreAccess access,
                                               const ConnectionOptions& connection,
                                               const std::stop_token& stop) {
  if (!IsStoreUrl(location)) {
    // In a pod, a file of that name would lose the history unnoticed.
    static const Regex address = *Regex::Compile(R"(^(?:[^/]+:(?:80|\d{3,5})/?$|\w+://))");
    if (address.Find(location).value_or(std::nullopt)) {
      return UsageError(
          "--store looks like an address; start a server's with http:// or https://, and a file of "
          "such a name with ./");
    }
    return std::make_unique<FileStore>(FIRELINE_TRY(FileStore::Open(location, access)));
  }
  std::unique_ptr<RunStore> store = FIRELINE_TRY(OpenRemoteStore(location, connection, stop));
  // A long scan must not be the way to learn of a wrong address or token.
  if (access == StoreAccess::kCreate) FIRELINE_TRY(store->List({.last = 0}));
  return store;
}

Status CheckRunKey(const RunKey& key) {
  const auto is_text = [](const std::string& text) { return ValidUtf8Prefix(text) == text.size(); };
  if (key.dataset.empty()) return UsageError("a run needs the name of its dataset");
  for (const auto& [name, value] : key.tags) {
    if (!is_text(name) || !is_text(value))
      return UsageError("the tag {} is not UTF-8", Quoted(name));
  }
  return {};
}

std::vector<StoredColumn> StoredColumnsOf(const Schema& schema) {
  std::vector<StoredColumn> columns;
  for (const SchemaColumn& column : schema.columns)
    columns.push_back({column.name, column.type.ToString()});
  return columns;
}

std::optional<double> NumberOf(const Value& value) {
  if (value.is_null()) return std::nullopt;
  if (value.type().id() == TypeId::kBoolean) return value.boolean() ? 1 : 0;
  if (value.type().IsNumeric() || value.type().IsTemporal()) return value.ToDouble();
  return std::nullopt;
}

}  // namespace fireline
