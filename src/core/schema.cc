#include "core/schema.h"

#include "core/error.h"
#include "core/text.h"

namespace fireline {

std::optional<std::size_t> Schema::Find(std::string_view name) const {
  std::optional<std::size_t> other_case;
  int other_cases = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].name == name) return i;
    if (EqualsIgnoreCase(columns[i].name, name)) {
      other_case = i;
      ++other_cases;
    }
  }
  return other_cases == 1 ? other_case : std::nullopt;
}

Result<std::size_t> Schema::Require(std::string_view name) const {
  if (const std::optional<std::size_t> column = Find(name)) return *column;
  std::vector<std::string_view> names;
  names.reserve(columns.size());
  for (const SchemaColumn& column : columns) names.push_back(column.name);
  return EvaluationError("there is no column {}{}", Quoted(name), DidYouMean(name, names));
}

}  // namespace fireline
