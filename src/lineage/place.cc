#include "lineage/place.h"

#include <algorithm>
#include <filesystem>

#include "core/secrets.h"
#include "core/text.h"

namespace fireline::lineage {

void Place::Complete(const Place& other) {
  if (!table.contains('.') && !other.table.empty()) table = other.table;
  if (paths.empty()) paths = other.paths;
}

Place PlaceDescribed(std::string_view description) {
  const std::size_t open = description.find('[');
  if (open == std::string_view::npos) return {};
  const std::string_view kind = description.substr(0, open);
  if (kind.starts_with("Kafka")) {
    constexpr std::string_view kSubscribe = "Subscribe[";
    const std::size_t at = description.find(kSubscribe);
    if (at == std::string_view::npos) return {};
    description.remove_prefix(at + kSubscribe.size());
    return {.topics = std::string(description.substr(0, description.find(']')))};
  }
  const std::string path(description.substr(open + 1, description.size() - open - 2));
  if (kind == "CloudFilesSource") return {.paths = {path.contains(':') ? path : "dbfs:" + path}};
  if (kind.starts_with("File") || kind.starts_with("Delta")) return {.paths = {path}};
  return {};
}

Place PlaceOfCheck(const std::string& location) {
  if (!location.contains('/')) return {LastTwoParts(location)};
  const std::size_t wildcard = location.find_first_of("*?[");
  return {.paths = {location.substr(
              0, wildcard == std::string::npos ? wildcard : location.rfind('/', wildcard))}};
}

std::string LastTwoParts(std::string_view table) {
  std::string bare = ReplaceAll(table, "`", "");
  if (std::ranges::count(bare, '.') > 1) bare.erase(0, bare.rfind('.', bare.rfind('.') - 1) + 1);
  return bare;
}

Location Location::Parse(std::string_view text, std::string_view folder) {
  const std::string clean = WithoutCredentials(std::string(text));
  text = clean;
  Location location;
  const std::size_t colon = text.find(":/");
  if (colon != std::string_view::npos && colon < text.find('/')) {
    location.scheme = AsciiLower(text.substr(0, colon));
    text.remove_prefix(colon + 1);
    if (text.starts_with("//")) {
      location.authority = text.substr(2, text.find('/', 2) - 2);
      text.remove_prefix(2 + location.authority.size());
    }
    location.path = text;
  } else {
    location = Parse(folder.contains(":/") ? folder : "file:/");
    location.path = (text.starts_with('/') ? "" : location.path + '/') + std::string(text);
  }
  location.path = std::filesystem::path(location.path).lexically_normal();
  if (location.path.ends_with('/')) location.path.pop_back();
  if (location.scheme == "s3a" || location.scheme == "s3n") location.scheme = "s3";
  if (location.scheme == "gcs") location.scheme = "gs";
  return location;
}

std::string Location::ToString() const {
  return scheme == "file" ? path : scheme + "://" + authority + path;
}

namespace {

/// As Spark and Hive name their files, or a closing slash. An ending is no sign: folders have them.
bool IsPartOfFolder(std::string_view name) {
  const bool is_hives = name.starts_with("/0") && name.contains('_');
  return name.starts_with("/part-") || is_hives || name == "/";
}

}  // namespace

std::string_view WithoutPartitions(std::string_view path) {
  const auto parent = [](std::string_view whole) { return whole.substr(0, whole.rfind('/')); };
  const auto name = [&](std::string_view whole) { return whole.substr(parent(whole).size()); };
  if (const std::size_t wildcard = path.find_first_of("*?[{"); wildcard != std::string_view::npos)
    path = path.substr(0, path.rfind('/', wildcard));
  while (name(path).contains('=') ||
         (IsPartOfFolder(name(path)) && name(parent(path)).contains('=')))
    path = parent(path);
  return path;
}

}  // namespace fireline::lineage
