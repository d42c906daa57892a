#pragma once

#include <span>
#include <string>
#include <string_view>

#include "formats/gx/kwargs.h"
#include "rules/expectation.h"
#include "rules/suite.h"

namespace fireline::gx {

/// An entry on its way to being a rule.
struct Lowering {
  Kwargs& kwargs;
  Rule& rule;  ///< Has its columns; its key is the expectation's name until it is given another.
  Expectation& expectation;
  bool is_legacy = false;

  /// For a rule that a suite of our own can spell, unless it needs `constants` that one cannot.
  template <class Body>
  Status Native(std::string_view key, Body body, std::span<const Constant> constants = {}) {
    rule.key = key;
    expectation.has_native_form = std::ranges::none_of(constants, &Constant::is_loose_time);
    return Set(std::move(body));
  }

  template <class Body>
  Status Set(Body body) {
    if constexpr (std::is_constructible_v<RowRule::Test, Body>) {
      rule.body = RowRule{std::move(body)};
    } else if constexpr (std::is_constructible_v<decltype(AggregateRule::test), Body>) {
      rule.body = AggregateRule{std::move(body)};
    } else {
      rule.body = std::move(body);
    }
    return {};
  }
};

struct ExpectationType {
  /// The kwargs that name its columns.
  enum class On { kTable, kColumn, kPair, kColumnList };

  std::string_view name;  ///< In lower case, without `expect_`.
  On on = On::kColumn;
  Status (*lower)(Lowering&) = nullptr;
};

// Each family, in its own file.
std::span<const ExpectationType> ValueChecks();
std::span<const ExpectationType> TextChecks();
std::span<const ExpectationType> SpreadChecks();
std::span<const ExpectationType> MulticolumnChecks();
std::span<const ExpectationType> MetricChecks();
std::span<const ExpectationType> DistributionChecks();
std::span<const ExpectationType> TableChecks();

/// `min_value`, `max_value`, `strict_min` and `strict_max`.
Result<RangeTest> ReadBounds(Kwargs& kwargs);
std::vector<Constant> EndsOf(const RangeTest& range);

/// The test that a value `is` something, such as `valid JSON`, or with `wanted` false is not.
FormulaTest Being(std::string_view what, bool wanted, FormulaTest::Formula passes);

}  // namespace fireline::gx
