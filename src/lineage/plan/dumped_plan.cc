#include "lineage/plan/dumped_plan.h"

#include <algorithm>
#include <ranges>

namespace fireline::lineage {
namespace {

void GatherPlace(std::string_view key, const Json& value, Place& place) {
  if (value.is_array()) {
    for (const Json& item : value) GatherPlace(key, item, place);
  } else if (value.contains("namespace") ||
             (value.is_object() && MemberOf(value, "table").is_string())) {
    const Json& spaces = MemberOf(value, "namespace");
    const std::string database = spaces.is_array() && !spaces.empty() && spaces.back().is_string()
                                     ? spaces.back().get<std::string>()
                                     : TextAt(value, "database");
    const std::string table = TextAt(value, "table") + TextAt(value, "name");
    // delta.`/some/path` is a path.
    if (table.contains('/')) {
      place.paths.push_back(table);
    } else if (!place.table.contains('.')) {
      place.table = database.empty() ? table : database + '.' + table;
    }
  } else if (value.is_object()) {
    for (const auto& [name, member] : value.items()) GatherPlace(name, member, place);
  } else if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    if (key == "url") place.jdbc_url = text;
    if (key == "dbtable") place.jdbc_table = text;
    if (key == "topic" || key == "subscribe") place.topics = text;
    if (key == "kafka.bootstrap.servers") place.brokers = text;
    if (key.starts_with("path") || key.starts_with("location") || key.contains("Path"))
      place.paths.push_back(text);
  }
}

Place PlaceInFields(const Json& node) {
  Place place;
  for (const auto& [name, member] : node.items()) {
    if (name != "options" && name != "writeOptions") GatherPlace(name, member, place);
  }
  // The options hold a path as it was typed, and the other fields hold it whole.
  Place typed;
  for (const char* name : {"options", "writeOptions"})
    GatherPlace(name, MemberOf(node, name), typed);
  if (place.empty()) place = typed;
  // A stream's relation has only the files of one batch.
  for (const char* name : {"stream", "sink", "relation"}) {
    Place described = PlaceDescribed(TextAt(MemberOf(node, name), "described"));
    described.table = place.table;
    described.brokers = typed.brokers;
    if (!described.paths.empty() || !described.topics.empty()) return described;
  }
  // The table's own folder, in preference to the partitions that were read.
  const std::string folder =
      TextAt(MemberOf(MemberOf(node, "catalogTable"), "storage"), "locationUri");
  if (!folder.empty()) place.paths = {folder};
  return place;
}

}  // namespace

std::vector<std::size_t> DumpedPlan::PartsIn(std::size_t node, const Json& value) {
  if (value.is_number_unsigned() && value < node) return {value.get<std::size_t>()};
  std::vector<std::size_t> parts;
  if (!value.is_array()) return parts;
  for (const Json& item : value) parts.append_range(PartsIn(node, item));
  return parts;
}

std::vector<std::size_t> DumpedPlan::Parts(std::size_t node, std::string_view field) const {
  return PartsIn(node, MemberOf(nodes_[node], field));
}

std::optional<std::size_t> DumpedPlan::Part(std::size_t node, std::string_view field) const {
  const std::vector<std::size_t> parts = Parts(node, field);
  return parts.empty() ? std::nullopt : std::optional(parts.front());
}

Place DumpedPlan::SourceOf(std::size_t node) const {
  return KindOf(node).ends_with("Relation") ? PlaceInFields(nodes_[node]) : Place();
}

std::optional<std::size_t> DumpedPlan::TargetLeafOf(std::size_t node) const {
  for (const char* field :
       {"originalTable", "table", "logicalRelation", "target", "relation", "name"}) {
    std::optional<std::size_t> leaf = Part(node, field);
    if (!leaf || !IsPlan(*leaf)) continue;
    while (const std::optional<std::size_t> child = Part(*leaf, "children")) leaf = child;
    return leaf;
  }
  return std::nullopt;
}

Place DumpedPlan::TargetOf(std::size_t node) const {
  const std::string kind = KindOf(node);
  const bool changes_rows =
      kind.contains("MergeInto") || kind.starts_with("UpdateCommand") || kind.starts_with("Delete");
  if (!IsPlan(node) || (!Part(node, "query") && !Part(node, "data") && !changes_rows)) return {};
  const std::optional<std::size_t> leaf = TargetLeafOf(node);
  Place place = leaf ? PlaceInFields(nodes_[*leaf]) : Place();
  Place own = PlaceInFields(nodes_[node]);
  if (place.empty()) return own;
  place.Complete(own);
  return place;
}

}  // namespace fireline::lineage
