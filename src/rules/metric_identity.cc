#include "rules/metric_identity.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/ranges.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/calendar.h"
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

/// To spell out a default, as Deequ's files do, makes no other metric.
constexpr auto kDefaultArguments = std::to_array<std::string_view>(
    {"bin_count=10.0", "compute_frequencies_as_ratio=true", "include_overflow_bins=false",
     "max_detail_bins=1000.0", "null_behaviour=Ignore", "number_of_buckets=100.0",
     "relative_error=0.01", "shrinking_factor=0.64", "sketch_size=2048.0"});

/// False for a parameter that is in the metric's names, or that does not change its value.
bool TellsApart(std::string_view parameter, std::string_view analyzer) {
  if (parameter == "quantile") return analyzer == "exact_quantile";
  if (parameter == "null_behaviour") return analyzer.ends_with("_length");
  return parameter != "column" && parameter != "instance" && parameter != "quantiles" &&
         parameter != "filtered_row_outcome";
}

/// A key keeps its history when its column widens, as a text file's does with one `1.5`.
std::string SpeltForAnyWidth(const Value& key) {
  const Type& type = key.type();
  if (type.IsFloating() && std::abs(key.floating()) <= 0x1p53 &&
      key.floating() == std::trunc(key.floating()))
    return std::to_string(static_cast<std::int64_t>(key.floating()));
  if (type.id() == TypeId::kTimestamp && key.integer() % kMicrosPerDay == 0)
    return Value::Integer(key.integer() / kMicrosPerDay, TypeId::kDate).ToString();
  std::string text = key.ToString();
  if (type.id() == TypeId::kDecimal && text.contains('.')) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
  }
  return text;
}

}  // namespace

std::string VariantOf(const MetricRule& body) {
  const Arguments& arguments = body.arguments;
  std::vector<std::string> parts;
  for (const auto& [name, value] : arguments.values) {
    std::string part = fmt::format("{}={}", name, value.ToString());
    if (TellsApart(name, body.analyzer->key) && !std::ranges::contains(kDefaultArguments, part))
      parts.push_back(std::move(part));
  }
  if (arguments.predicate && arguments.Has("instance") &&
      arguments.Text("instance") != arguments.predicate->text)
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
    parts.push_back(item.is_null() ? "" : '=' + SpeltForAnyWidth(item));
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
