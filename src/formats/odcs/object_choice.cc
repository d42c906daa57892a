#include <algorithm>
#include <filesystem>
#include <ranges>

#include "core/display.h"
#include "core/text.h"
#include "formats/odcs/element.h"

namespace fireline::odcs {
namespace {

std::vector<const YamlNode*> ObjectsCalled(std::span<const YamlNode> objects,
                                           std::string_view name) {
  std::vector<const YamlNode*> found;
  for (const YamlNode& object : objects) {
    const std::string stored = StoredName(object);
    for (const std::string& known : {TextAt(object, "name"), TextAt(object, "id"), stored,
                                     stored.substr(stored.rfind('.') + 1)}) {
      if (known.empty() || !EqualsIgnoreCase(known, name)) continue;
      found.push_back(&object);
      break;
    }
  }
  return found;
}

/// The parts between slashes and dots that could name a source, the likeliest first: `orders` for
/// `lake/orders/day=1/*.csv.gz` and for `sales.orders`.
std::vector<std::string> NamesOfSource(const std::string& source) {
  std::vector<std::string> names;
  for (const std::string part : std::filesystem::path(source)) {
    if (!part.empty() && !part.starts_with("part-") &&
        part.find_first_of("*?=") == std::string::npos)
      names = {part};
  }
  if (names.empty()) return names;
  const std::string last = ReplaceAll(ReplaceAll(names.front(), "`", ""), "\"", "");
  for (const auto word : std::views::split(last, '.'))
    names.emplace(names.begin() + 1, std::string_view(word));
  return names;
}

}  // namespace

Result<const YamlNode*> ChooseObject(const YamlDocument& document,
                                     std::span<const YamlNode> objects,
                                     const ObjectChoice& choice) {
  std::vector<std::string> names;
  for (const YamlNode& object : objects) names.push_back(TextAt(object, "name"));
  if (!choice.name.empty()) {
    if (const auto exact = std::ranges::find(names, choice.name); exact != names.end())
      return &objects[exact - names.begin()];
    if (const auto found = ObjectsCalled(objects, choice.name); found.size() == 1) return found[0];
    return document.ErrorAt(objects.front(), "--object must be one of {}, not {}",
                            DisplayList(names, 20), Quoted(choice.name));
  }
  if (objects.size() == 1) return &objects.front();
  for (const std::string& name : NamesOfSource(choice.source)) {
    if (const auto found = ObjectsCalled(objects, name); found.size() == 1) return found[0];
  }
  return document.ErrorAt(objects.front(),
                          "the contract has {} objects; choose one with --object: {}",
                          objects.size(), DisplayList(names, 20));
}

}  // namespace fireline::odcs
