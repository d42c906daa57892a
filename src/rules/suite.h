#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "fireline/read_options.h"
#include "fireline/report.h"
#include "metrics/analyzer.h"
#include "rules/aggregates/tests.h"
#include "rules/anomaly/strategy.h"
#include "rules/condition.h"
#include "rules/constant.h"

namespace fireline {

// What a row rule asks of each row.

struct NotNullTest {};

/// The rows that a test of several columns passes over.
enum class Skips { kAllNull, kAnyNull, kNone };

struct UniqueTest {
  Skips skips = Skips::kAllNull;
};

struct SetTest {
  std::vector<Constant> members;
  bool allowed = true;  ///< False for `not_in`.
};

/// An end that is not set is open.
struct RangeTest {
  std::optional<Constant> low;
  std::optional<Constant> high;
  bool of_length = false;  ///< Whether it bounds the length of the value.
  bool excludes_low = false;
  bool excludes_high = false;
  bool inside = true;       ///< False for `not_between`.
  bool allows_nan = false;  ///< Otherwise NaN is outside every bound.
};

struct PatternTest {
  std::string regex;
  std::string builtin;  ///< The name of the built-in pattern that it is, if any.
};

struct CellTypeTest {
  /// `integer`, `number`, `boolean`, `date`, `timestamp`, `string` or `json`.
  std::string kind;
  /// For a date or a timestamp, its pattern, or ISO if empty. For JSON, any schema.
  std::string pattern;
  std::optional<Type> width;  ///< A type that the value must also fit.
};

/// Whether the value casts to a type.
struct CastTest {
  Type type;
  bool casts = true;
};

struct PredicateTest {
  Sql predicate;
};

struct ReferenceTest {
  Reference reference;
};

/// The other source has a row with the same key and the same compared values. The rule's columns
/// are the key, and the reference's are its names there.
struct DatasetMatchTest {
  struct Pair {
    std::string own;
    std::string other;
  };

  Reference reference;
  std::optional<std::vector<Pair>> compared;  ///< If not set, every other column, by its name.
  bool allow_extra = false;                   ///< Whether the other source may have more rows.
};

struct RowSchemaTest {
  struct Column {
    std::string name;
    Type type = TypeId::kString;  ///< What the value must cast to.
    bool nullable = true;
    std::optional<RangeTest> range;  ///< Of the value once it is cast.
    std::optional<RangeTest> length;
    std::optional<PatternTest> pattern;
    std::string mask;  ///< How a date or a timestamp is written; as a cast takes it if empty.
  };

  std::vector<Column> columns;
};

/// Each value follows the one before it, passing over nulls.
struct OrderTest {
  bool increasing = true;
  bool strictly = false;
  std::vector<std::string> order_by;  ///< Empty for the order in which the rows are read.
};

/// A test that a suite format defines in code. A row fails only where the formula is false.
struct FormulaTest {
  /// From the rule's columns, bound, to a predicate that need not be.
  using Formula = std::function<Result<ExprPtr>(std::span<const ExprPtr>, const BindContext&)>;

  Formula passes;
  std::string claim;  ///< `is null`
  std::string one_fails;
  std::string many_fail;
  Accepts accepts = Accepts::kFlat;
  Skips skips = Skips::kAllNull;
  /// In place of `passes`, for a test against what a first round measures of the first column.
  std::function<Recipe<Formula>(const ExprPtr&)> fit;
  Formula readable;        ///< If set, any row that fails this makes the rule an error,
  std::string unreadable;  ///< which this tells.
};

/// Asks a row rule to count all rows, and to list the first that fail, repeats included.
struct Listing {
  std::size_t rows = 0;
  std::vector<std::string> columns;  ///< Beyond the rule's own.
  bool whole_rows = false;           ///< Whether every column follows those.
  bool with_examples = true;         ///< They can cost a server another scan.
};

struct RowRule {
  using Test = std::variant<NotNullTest, UniqueTest, SetTest, RangeTest, PatternTest, CellTypeTest,
                            CastTest, PredicateTest, ReferenceTest, DatasetMatchTest, RowSchemaTest,
                            OrderTest, FormulaTest>;
  /// What becomes of a null value. `kMatch` is for references, and the others for tests of a value.
  enum class Nulls { kSkip, kFail, kPass, kMatch };

  Test test;
  double mostly = 1;
  std::vector<Condition> share;  ///< If there are any, they judge the share in place of `mostly`.
  Nulls nulls = Nulls::kSkip;
  std::optional<Listing> listing;
};

struct MetricRule {
  const Analyzer* analyzer = nullptr;
  Arguments arguments;
  std::vector<Condition> conditions;  ///< All must hold. With none, the rule only reports.
  std::optional<AnomalyCondition> anomaly;
  bool needs_value = false;       ///< Whether no value, or NaN, fails even without conditions.
  std::optional<Value> if_empty;  ///< The value when there is nothing to measure.
  /// What a column of text is cast to, if the analyzer takes no text; by default it is an error.
  std::optional<Type> or_as;
};

struct FreshnessRule {
  std::optional<std::int64_t> max_age;  ///< Microseconds.
  std::optional<AnomalyCondition> anomaly;
};

struct SchemaRule {
  struct Column {
    std::string name;
    std::optional<Type> type;
    std::string family;  ///< In place of a type, any of a family such as `integer`.
  };

  std::vector<Column> columns;
  bool allow_extra = true;
  bool ordered = false;
};

/// A rule's place in a suite that groups its rules into checks, as Deequ's do.
struct CheckMembership {
  std::size_t number = 0;  ///< Tells apart checks of one description.
  std::string description;
};

/// Judges one aggregate over another, such as this source's rows over another's.
struct RatioRule {
  struct Side {
    const Analyzer* analyzer = nullptr;
    std::vector<std::string> columns;
    std::optional<Reference> other;  ///< Not set for the source that is being checked.
  };

  Side numerator;
  Side denominator;
  std::vector<Condition> conditions;
};

/// Judges the share of columns that another source has too, with the same type.
struct SchemaMatchRule {
  Reference other;
  std::vector<Condition> conditions;
};

struct ColumnNamesRule {
  PatternTest pattern;
};

struct Rule;

/// One verdict from those of several rules.
struct CompositeRule {
  bool needs_all = true;  ///< False for `any_of`.
  std::vector<Rule> parts;
};

/// An entry that its format allows and that Fireline cannot run.
struct UnsupportedRule {
  std::string reason;
};

struct Expectation;

struct Rule {
  std::string key;  ///< As in a suite: `between`, `mean`.
  std::vector<std::string> columns;
  std::variant<RowRule, MetricRule, FreshnessRule, SchemaRule, RatioRule, SchemaMatchRule,
               ColumnNamesRule, CompositeRule, AggregateRule, UnsupportedRule>
      body;
  std::optional<Sql> where;
  std::vector<std::string> by;
  Severity severity = Severity::kError;
  std::string name;  ///< Empty unless the suite gives one.
  std::string hint;
  /// What the rule asks, as written and before parameters are filled in, for its stable id.
  std::string definition;
  std::optional<CheckMembership> check;
  std::shared_ptr<const Expectation> expectation;  ///< Null unless it was written as one.
};

/// A rule that only reports the metric of a known analyzer, until it is given conditions.
inline Rule MetricOn(std::string_view analyzer, std::vector<std::string> columns = {}) {
  return {std::string(analyzer), std::move(columns), MetricRule{FindAnalyzer(analyzer)}};
}

/// Rules for each of the columns that a selector picks once the schema is known.
struct EachBlock {
  std::vector<std::string> names;  ///< Names or globs; every column if empty.
  std::vector<std::string> types;  ///< Types or families of types; any if empty.
  std::vector<std::string> except;
  std::vector<Rule> rules;  ///< With `columns` still empty.
};

/// Where Deequ keeps metrics: a JSON file, or a table on Spark.
struct RepositoryName {
  bool is_table = false;
  std::string name;  ///< The table's name, or the file's path or URL.
};

/// What Deequ knows a run by.
struct ResultKey {
  std::int64_t dataset_date = 0;  ///< By custom, milliseconds since 1970.
  std::map<std::string, std::string, std::less<>> tags;
};

/// What every suite format is lowered to.
struct Suite {
  std::string name;
  ReadOptions read;
  bool allow_empty = false;
  std::vector<std::variant<Rule, EachBlock>> entries;  ///< In file order.
  bool wants_row_results = false;
  std::optional<RepositoryName> repository;
  std::optional<ResultKey> result_key;
  std::string source_plan;         ///< A Spark Connect plan for when no source is given; unguarded.
  std::vector<std::string> notes;  ///< What the reader wants the report to say.
};

}  // namespace fireline
