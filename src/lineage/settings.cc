#include "lineage/settings.h"

#include <charconv>
#include <ranges>

#include "core/regex.h"
#include "core/secrets.h"
#include "core/text.h"

namespace fireline::lineage {
namespace {

std::string WholeName(std::string_view name) {
  return (name.starts_with("spark.") ? "" : "spark.datahub.") + std::string(name);
}

}  // namespace

void Settings::Set(std::string_view name, std::string value) {
  values_[WholeName(name)] = std::move(value);
}

void Settings::Override(const Settings& others) {
  for (const auto& [name, value] : others.values_) values_[name] = value;
}

std::optional<std::string> Settings::Find(std::string_view name) const {
  const auto found = values_.find(WholeName(name));
  if (found == values_.end() || TrimBlanks(found->second).empty()) return std::nullopt;
  return std::string(TrimBlanks(found->second));
}

std::string Settings::Text(std::string_view name, std::string_view otherwise) const {
  return Find(name).value_or(std::string(otherwise));
}

bool Settings::Flag(std::string_view name, bool otherwise) const {
  return ParseFlag(Text(name)).value_or(otherwise);
}

int Settings::Count(std::string_view name, int otherwise) const {
  const std::string text = Text(name);
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

std::vector<std::string> Settings::List(std::string_view name) const {
  std::vector<std::string> items;
  const std::string text = Text(name);
  for (const auto part : std::views::split(text, ',')) {
    const std::string_view item = TrimBlanks(std::string_view(part));
    if (!item.empty()) items.emplace_back(item);
  }
  return items;
}

Settings::Values Settings::Below(std::string_view prefix) const {
  const std::string whole = WholeName(prefix);
  Values below;
  for (const auto& [name, value] : values_) {
    if (name.starts_with(whole)) below[name.substr(whole.size())] = value;
  }
  return below;
}

Settings Settings::WithoutSecrets() const {
  // As in the listener's Secrets.java.
  static const Regex secret = *Regex::Compile(
      R"((?i)token|secret|password|credential|[._]key$|apikey|jaas|user\.info|\.pem$|\.headers\.)");
  Settings kept;
  for (const auto& [name, value] : values_) {
    if (const auto match = secret.Find(name); match && !*match)
      kept.values_[name] = WithoutCredentials(value);
  }
  return kept;
}

}  // namespace fireline::lineage
