#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fireline::lineage {

/// A Spark job's settings. A name that does not start with `spark.` is below `spark.datahub.`.
class Settings {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  void Set(std::string_view name, std::string value);
  void Override(const Settings& others);

  [[nodiscard]] const Values& values() const { return values_; }
  /// An empty value counts as none.
  [[nodiscard]] std::optional<std::string> Find(std::string_view name) const;
  [[nodiscard]] std::string Text(std::string_view name, std::string_view otherwise = "") const;
  [[nodiscard]] bool Flag(std::string_view name, bool otherwise = false) const;
  [[nodiscard]] int Count(std::string_view name, int otherwise) const;
  /// Split at commas.
  [[nodiscard]] std::vector<std::string> List(std::string_view name) const;
  /// Those that start with a prefix, without it.
  [[nodiscard]] Values Below(std::string_view prefix) const;

  /// What may be written to a file.
  [[nodiscard]] Settings WithoutSecrets() const;

  auto operator<=>(const Settings&) const = default;

 private:
  Values values_;
};

}  // namespace fireline::lineage
