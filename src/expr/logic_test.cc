#include "expr/logic.h"

#include <gtest/gtest.h>

#include "expr/binder.h"
#include "expr/parser.h"
#include "testing/results.h"

namespace fireline {
namespace {

bool NeverNull(std::string_view predicate) {
  const Schema schema = {{{"n", TypeId::kInt}, {"m", TypeId::kInt}, {"s", TypeId::kString}}};
  return IsNeverNull(Unwrap(BindPredicate(Unwrap(ParseExpression(predicate)), {.schema = schema})));
}

TEST(Logic, KnowsPredicatesThatCannotBeNull) {
  for (const char* predicate : {"n IS NULL", "n <=> m", "n IS NULL OR n BETWEEN 1 AND 9",
                                "s IS NULL OR s NOT IN ('a', 'b')"}) {
    EXPECT_TRUE(NeverNull(predicate)) << predicate;
  }
  for (const char* predicate :
       {"n > 0", "n IS NULL OR n > m", "n IS NULL OR n IN (1, NULL)", "s IS NULL OR s > 1",
        "n IS NULL AND n > 0", "n IS NULL OR 1 / n > 0"}) {
    EXPECT_FALSE(NeverNull(predicate)) << predicate;
  }
}

}  // namespace
}  // namespace fireline
