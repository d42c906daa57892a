#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/schema.h"
#include "rules/suite.h"

namespace fireline {

struct SelectedRule {
  Rule rule;
  std::optional<Error> error;  ///< Set for the rules of a selector that matches nothing.
};

/// The suite's rules in order, with each `each` block spelt out column by column.
std::vector<SelectedRule> SelectRules(const Suite& suite, const Schema& schema);

/// Whether `each` knows this name of a type, or of a family such as `numeric`.
bool IsTypeSelector(std::string_view name);

/// For a name that `IsTypeSelector` knows.
bool IsOfType(const Type& type, std::string_view selector);

/// Whether a rule asks about the types of columns that no rule need read.
bool InspectsTypes(const Suite& suite);

}  // namespace fireline
