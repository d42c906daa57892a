#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "formats/dqdl/syntax.h"
#include "rules/suite.h"

namespace fireline::dqdl {

struct RuleType;

/// An entry on its way to being a rule. Whatever lowers it gives a usage error if it is not DQDL,
/// and an evaluation error if it is DQDL that Fireline cannot run.
struct Lowering {
  const Document& document;
  const Entry& entry;
  const RuleType& type;
  bool is_analyzer = false;
  std::vector<std::string> parameters;  ///< The entry's, with each `${K}` filled in.

  [[nodiscard]] Result<std::string> Filled(const Operand& operand) const;
  /// Bad syntax is kept in the result, to spoil only its rule.
  [[nodiscard]] Result<Sql> SqlOf(std::string text) const;
  [[nodiscard]] Result<std::string> RegexOf(const Operand& pattern) const;
  /// Null if the entry has no tag of that name.
  [[nodiscard]] const Comparison* FindTag(std::string_view name) const;
  /// Checks that every operand is of this kind; `what` names it for the error.
  [[nodiscard]] Status ExpectOperands(const Comparison& comparison, Operand::Kind kind,
                                      std::string_view what) const;
};

struct RuleType {
  /// What follows the parameters.
  enum class Takes {
    kNothing,
    kBounds,  ///< A comparison with numbers, which lowering turns into the rule's conditions.
    kTest,    ///< A comparison for each row, and perhaps a threshold.
    kAnything,
  };

  std::string_view name;
  /// Gives the rule without its name, filter, bounds and threshold.
  Result<Rule> (*lower)(const Lowering&) = nullptr;
  Takes takes = Takes::kBounds;
  std::size_t fewest_parameters = 1;
  std::size_t most_parameters = 1;
  bool takes_where = true;
  std::string_view analyzer;  ///< The key of the metric that it judges, if it is that simple.
};

/// Null if DQDL has none of that name.
const RuleType* FindRuleType(std::string_view name);
std::vector<std::string_view> RuleTypeNames();

Result<Rule> LowerRule(const Document& document, const Entry& entry);
Result<Rule> LowerAnalyzer(const Document& document, const Entry& entry);

/// `all_of` or `any_of`, or the part itself if there is only one.
Rule Joined(bool needs_all, std::vector<Rule> parts);

// The rules on each value of a column.
Result<Rule> LowerColumnValues(const Lowering& from);
Result<Rule> LowerColumnLength(const Lowering& from);
Result<Rule> LowerColumnDataType(const Lowering& from);
Result<Rule> LowerDataFreshness(const Lowering& from);

// The rules that read another source, which they name as a table.
Result<Rule> LowerRowCountMatch(const Lowering& from);
Result<Rule> LowerSchemaMatch(const Lowering& from);
Result<Rule> LowerAggregateMatch(const Lowering& from);
Result<Rule> LowerDatasetMatch(const Lowering& from);
Result<Rule> LowerReferentialIntegrity(const Lowering& from);

}  // namespace fireline::dqdl
