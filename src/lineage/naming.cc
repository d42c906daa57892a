#include "lineage/naming.h"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "lineage/identifiers.h"
#include "lineage/jdbc_names.h"

namespace fireline::lineage {
namespace {

std::string EnvOf(const std::string& given) {
  static constexpr auto kEnvs = std::to_array<std::string_view>(
      {"DEV", "TEST", "QA", "UAT", "EI", "PRE", "STG", "NON_PROD", "PROD", "CORP", "RVW", "PRD",
       "TST", "SIT", "SBX", "SANDBOX"});
  const auto env = std::ranges::find_if(kEnvs, std::bind_front(EqualsIgnoreCase, given));
  return env == kEnvs.end() ? "PROD" : std::string(*env);
}

std::string PlatformOfScheme(const std::string& scheme) {
  if (scheme == "gs") return "gcs";
  return scheme.starts_with("abfs") || scheme.starts_with("wasb") ? "abs" : scheme;
}

/// The path up to the segment that stands where the spec has `{table}`.
std::optional<std::string> TablePathOf(const Location& location, const std::string& spec) {
  const Location pattern = Location::Parse(spec);
  if (PlatformOfScheme(pattern.scheme) != PlatformOfScheme(location.scheme)) return std::nullopt;
  const auto segments = [](const Location& each) {
    // An HDFS dataset is the same one through any name node.
    const std::string whole = (each.scheme == "hdfs" ? "" : each.authority) + each.path;
    return std::ranges::to<std::vector<std::string>>(std::views::split(whole, '/'));
  };
  const std::vector<std::string> parts = segments(location);
  std::size_t length = 0;
  for (const auto& [wanted, part] : std::views::zip(segments(pattern), parts)) {
    length += part.size() + (&part == parts.data() ? 0 : 1);
    if (wanted == "{table}") return location.path.substr(0, length - parts.front().size());
    if (wanted != "*" && wanted != part) break;
  }
  return std::nullopt;
}

std::string WithoutMatches(const std::optional<Regex>& pattern, std::string text) {
  for (std::size_t from = 0; pattern && from < text.size();) {
    const std::optional<Regex::Match> match = pattern->Find(text, from).value_or(std::nullopt);
    if (!match) break;
    from = match->Begin() + (match->Begin() == match->End() ? 1 : 0);
    text.erase(match->Begin(), match->End() - match->Begin());
  }
  if (text.ends_with('/')) text.pop_back();
  return text;
}

}  // namespace

Result<Naming> Naming::Make(Settings settings, std::string folder) {
  const auto compile = [&](const char* name, const char* end) -> Result<std::optional<Regex>> {
    const std::optional<std::string> pattern = settings.Find(name);
    if (!pattern) return std::nullopt;
    const Result<Regex> regex = Regex::Compile("(?:" + *pattern + ')' + end);
    if (!regex) return UsageError("spark.datahub.{}: {}", name, regex.error().message);
    return *regex;
  };
  Naming naming;
  naming.partitions_ = FIRELINE_TRY(compile("metadata.remove_partition_pattern", ""));
  naming.closing_partitions_ = FIRELINE_TRY(compile("file_partition_regexp", "$"));
  naming.settings_ = std::move(settings);
  naming.folder_ = std::move(folder);
  return naming;
}

std::vector<NamedDataset*> Naming::DatasetsAt(const Place& place) {
  std::vector<NamedDataset*> datasets;
  if (!place.jdbc_table.empty()) {
    for (const std::string& table : TablesOfJdbcSource(place.jdbc_table))
      datasets.push_back(OfJdbc(place.jdbc_url, table));
  } else if (!place.topics.empty()) {
    const std::string space = "kafka://" + place.brokers.substr(0, place.brokers.find(','));
    for (const auto part : std::views::split(place.topics, ',')) {
      const std::string topic = Folded(TrimBlanks(std::string_view(part)));
      datasets.push_back(
          Intern({.platform = "kafka", .name = topic, .space = space, .in_space = topic}));
    }
  } else if (!place.table.empty() &&
             (place.paths.empty() || !settings_.Flag("disableSymlinkResolution"))) {
    datasets.push_back(
        OfTable(place.table,
                place.paths.empty() ? "" : Location::Parse(place.paths[0], folder_).ToString()));
  } else {
    for (const std::string& path : place.paths) {
      // Delta reads its own log with Spark.
      if (!path.contains("/_delta_log")) datasets.push_back(OfPath(Location::Parse(path, folder_)));
    }
  }
  return datasets;
}

std::string Naming::Folded(std::string_view name) const {
  return settings_.Flag("metadata.dataset.lowerCaseUrns") ? AsciiLower(name) : std::string(name);
}

NamedDataset* Naming::Intern(NamedDataset dataset, const std::string& group) {
  std::string instance = settings_.Text("metadata.dataset.platformInstance",
                                        settings_.Text("metadata.dataset.platformInstace"));
  std::string env = settings_.Text("metadata.dataset.env");
  for (const std::string& prefix : {"platform." + dataset.platform + '.', group}) {
    if (prefix.empty()) continue;
    instance = settings_.Text(prefix + "platform_instance",
                              settings_.Text(prefix + "platformInstance", instance));
    env = settings_.Text(prefix + "env", env);
  }
  if (!instance.empty()) dataset.name.insert(0, instance + '.');
  dataset.env = EnvOf(env);
  dataset.urn = fmt::format("urn:li:dataset:(urn:li:dataPlatform:{},{},{})",
                            UrnPart(dataset.platform), UrnPart(dataset.name), dataset.env);
  return &by_urn_.try_emplace(dataset.urn, dataset).first->second;
}

NamedDataset* Naming::OfTable(const std::string& table, const std::string& location) {
  const bool on_glue =
      settings_.Text("spark.hadoop.hive.metastore.client.factory.class").contains("Glue");
  const std::string platform =
      settings_.Text("metadata.dataset.hivePlatformAlias", on_glue ? "glue" : "hive");
  const std::string name = Folded(table.contains('.') ? table : "default." + table);
  NamedDataset* dataset = Intern(
      {.platform = platform, .name = name, .space = platform, .in_space = name, .table = name});
  if (!location.empty()) tables_by_location_[dataset->location = location] = dataset;
  return dataset;
}

NamedDataset* Naming::OfPath(const Location& whole) {
  const auto table = tables_by_location_.find(WithoutPartitions(whole.ToString()));
  if (table != tables_by_location_.end()) return table->second;

  const std::string platform = PlatformOfScheme(whole.scheme);
  Location named{whole.scheme, Folded(whole.authority),
                 WithoutMatches(partitions_, Folded(whole.path))};
  const std::string prefix = "platform." + platform + '.';
  std::vector<std::string> groups = settings_.List(prefix + "path_alias_list");
  for (std::string& group : groups) group = prefix + group + '.';
  groups.push_back(prefix);
  std::optional<std::string> table_path;
  const auto group = std::ranges::find_if(groups, [&](const std::string& each) {
    return std::ranges::any_of(settings_.List(each + "path_spec_list"), [&](const auto& spec) {
      return (table_path = TablePathOf(named, spec)).has_value();
    });
  });
  named.path = table_path.value_or(WithoutMatches(closing_partitions_, named.path));

  const bool in_bucket = platform == "s3" || platform == "gcs" || platform == "abs";
  std::string name = (in_bucket ? named.authority : "") + named.path;
  if (table_path && name.starts_with('/')) name.erase(0, 1);
  if (settings_.Flag("metadata.include_scheme"))
    name = named.scheme + "://" + named.authority + named.path;
  return Intern({.platform = platform,
                 .name = name,
                 .space = named.scheme + (named.authority.empty() ? "" : "://" + named.authority),
                 .in_space = in_bucket && !named.path.empty() ? named.path.substr(1) : named.path,
                 .location = whole.ToString()},
                group == groups.end() ? "" : *group);
}

NamedDataset* Naming::OfJdbc(const std::string& url, const std::string& table) {
  const JdbcName jdbc = NameOfJdbcTable(url, table);
  const std::string name = Folded(jdbc.name);
  return Intern({.platform = jdbc.platform, .name = name, .space = jdbc.space, .in_space = name});
}

}  // namespace fireline::lineage
