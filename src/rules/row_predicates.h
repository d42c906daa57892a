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
Result<ExprPtr> Passes(const CastTest& test, const std::string& key, const BindContext& context);
/// For a value that is present.
Result<ExprPtr> Passes(const RowSchemaTest::Column& column, const BindContext& context);

/// A constant for a column of that type, or an error that names the column.
Result<ExprPtr> LiteralFor(const Constant& constant, const Type& type, const std::string& key);

/// Holds an operand that is bound already against a range.
Result<ExprPtr> InRange(const RangeTest& test, const ExprPtr& operand, const std::string& key,
                        const BindContext& context);

}  // namespace fireline
