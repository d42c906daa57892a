#include "rules/metric_identity.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/text.h"

namespace fireline {
namespace {

/// With their lengths, so that no two lists give one text.
std::string JoinedApart(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += fmt::format("{}:{}", part.size(), part);
  return text;
}

std::string DigestOfParts(const std::vector<std::string>& parts) {
  const std::string text = JoinedApart(parts);
  return fmt::format("{:016x}", XXH64(text.data(), text.size(), 0));
}

}  // namespace

std::string VariantOf(const Arguments& arguments) {
  static constexpr std::array<std::string_view, 4> kInTheNames = {"column", "instance", "quantile",
                                                                  "quantiles"};
  std::vector<std::string> parts;
  for (const auto& [name, value] : arguments.values) {
    if (!std::ranges::contains(kInTheNames, name))
      parts.push_back(fmt::format("{}={}", name, value.ToString()));
  }
  if (arguments.predicate && arguments.Has("instance"))
    parts.push_back(fmt::format("predicate={}", TrimBlanks(arguments.predicate->text)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string VariantOf(const Rule& rule) {
  return "rule=" + DigestOfParts({rule.key, JoinedApart(rule.columns), rule.definition}).substr(8);
}

std::string GroupIdOf(const Value& group) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < group.items().size(); ++i) {
    const Value& item = group.items()[i];
    parts.push_back(group.type().children()[i].name);
    parts.push_back(item.is_null() ? "" : '=' + item.ToString());
  }
  return DigestOfParts(parts);
}

std::string GroupIdOf(const Metric& metric) {
  return metric.group_id.empty() && metric.group ? GroupIdOf(*metric.group) : metric.group_id;
}

std::string IdentityOf(const Metric& metric) {
  return JoinedApart({metric.entity, metric.instance, metric.name, metric.where, metric.variant,
                      GroupIdOf(metric)});
}

}  // namespace fireline
