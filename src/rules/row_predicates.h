#pragma once

#include "expr/binder.h"
#include "rules/suite.h"

namespace fireline {

// The bound predicate that is true where a value passes a test. `key` names the column.

Result<ExprPtr> Passes(const SetTest& test, const std::string& key, const BindContext& context);
Result<ExprPtr> Passes(const RangeTest& test, const std::string& key, const BindContext& context);
Result<ExprPtr> Passes(const PatternTest& test, const std::string& key, const BindContext& context);
Result<ExprPtr> Passes(const CellTypeTest& test, const std::string& key,
                       const BindContext& context);

}  // namespace fireline
