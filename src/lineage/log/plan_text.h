#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fireline::lineage {

/// An operator of a physical plan, as Spark's formatted EXPLAIN prints it.
struct PrintedNode {
  std::string name;
  std::map<std::string, std::string, std::less<>> fields;  ///< `Output`, `Arguments`, …
  std::vector<std::size_t> children;                       ///< Earlier nodes.

  [[nodiscard]] std::string_view Field(std::string_view key) const;
};

/// The main plan's operators, the root last. None if the text has another form.
std::vector<PrintedNode> ParsePlanText(std::string_view text);

/// Splits at the commas outside brackets. Text in square brackets loses them first.
std::vector<std::string_view> ItemsOfPrinted(std::string_view list);

}  // namespace fireline::lineage
