#include "lineage/log/printed_places.h"

#include <array>

#include "core/regex.h"
#include "core/text.h"

namespace fireline::lineage {
namespace {

std::string FirstGroup(const Regex& pattern, std::string_view text) {
  const std::optional<Regex::Match> match = pattern.Find(text).value_or(std::nullopt);
  return match ? std::string(match->Group(1)) : "";
}

}  // namespace

Place SourceOfPrinted(std::string_view name, std::string_view location) {
  static const Regex table =
      *Regex::Compile(R"(^(?:Scan \w+|BatchScan) +([\w`]+(?:\.[\w`]+)+) *$)");
  if (!name.starts_with("Scan ") && !name.starts_with("BatchScan")) return {};
  Place place{LastTwoParts(FirstGroup(table, name))};
  if (const std::size_t open = location.find('['); open != std::string_view::npos) {
    for (const std::string_view path : ItemsOfPrinted(location.substr(open))) {
      if (!path.contains("...")) place.paths.emplace_back(path);
    }
  }
  if (!place.table.empty() && !place.paths.empty())
    place.paths = {std::string(WithoutPartitions(place.paths.front()))};
  return place;
}

Place TargetOfPrinted(const PrintedNode& node) {
  static const Regex write = *Regex::Compile(
      "^(InsertInto|SaveInto|SaveAs|AppendData|Overwrite|ReplaceData|WriteDelta|MergeInto|"
      R"(UpdateCommand|DeleteCommand|\w+AsSelect))");
  static const std::array tables = {*Regex::Compile("((?:`[^`]+`\\.)*`[^`]+`)"),
                                    *Regex::Compile(R"(\(table=([\w.]+))"),
                                    *Regex::Compile(R"(Catalog@\w+, ([\w.]+),)")};
  static const Regex path = *Regex::Compile(R"((?:^(?=\w+:/)|\bpath(?:=| -> ))([^,\])]+))");
  if (FirstGroup(write, ReplaceAll(node.name, "Execute ", "")).empty()) return {};
  const std::string_view arguments = node.Field("Arguments");
  Place place;
  for (const Regex& pattern : tables) {
    if (place.table.empty()) place.table = LastTwoParts(FirstGroup(pattern, arguments));
  }
  if (const std::string found = FirstGroup(path, arguments); !found.empty()) place.paths = {found};
  return place;
}

}  // namespace fireline::lineage
