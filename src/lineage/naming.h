#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/regex.h"
#include "fireline/error.h"
#include "lineage/model.h"
#include "lineage/place.h"

namespace fireline::lineage {

/// Gives places the names that DataHub's agent would. It owns the datasets, one for each URN.
class Naming {
 public:
  /// `folder` is what relative paths start from. Fails on a pattern that does not compile.
  static Result<Naming> Make(Settings settings, std::string folder);

  /// Several for several paths or topics, or a query on several tables. A table's path has the
  /// table's name from then on.
  std::vector<NamedDataset*> DatasetsAt(const Place& place);

 private:
  /// `group` is the prefix of a path alias's own settings, if it has one.
  NamedDataset* Intern(NamedDataset dataset, const std::string& group = "");
  NamedDataset* OfTable(const std::string& table, const std::string& location);
  NamedDataset* OfPath(const Location& whole);
  NamedDataset* OfJdbc(const std::string& url, const std::string& table);
  [[nodiscard]] std::string Folded(std::string_view name) const;

  Settings settings_;
  std::string folder_;
  std::optional<Regex> partitions_;
  std::optional<Regex> closing_partitions_;
  std::map<std::string, NamedDataset> by_urn_;
  std::map<std::string, NamedDataset*, std::less<>> tables_by_location_;
};

}  // namespace fireline::lineage
