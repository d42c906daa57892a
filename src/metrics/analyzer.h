#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expr/binder.h"
#include "metrics/operands.h"
#include "metrics/recipe.h"

namespace fireline {

/// What an analyzer found. With neither a value nor details, there was nothing to measure.
struct Reading {
  struct Detail {
    std::string name;  ///< Deequ's flattened name, such as `Histogram.abs.EWR`.
    Value value;
    bool quotes_cell = false;  ///< Whether the name holds a value of the data.
  };

  std::optional<Value> value;   ///< What a condition is about.
  std::vector<Detail> details;  ///< The metrics of an analyzer that gives several.

  static Reading Of(std::optional<double> number) {
    return {number ? std::optional(Value::Double(*number)) : std::nullopt};
  }
  static Reading OfCount(std::int64_t count) { return {Value::Integer(count)}; }
  /// No value if the whole is 0: both 0 and 1 would be a false verdict.
  static Reading OfShare(std::int64_t part, std::int64_t whole) {
    if (whole == 0) return {};
    return Of(static_cast<double>(part) / static_cast<double>(whole));
  }
};

/// An expression as a suite wrote it. Bad syntax spoils only the rule that has it.
struct Sql {
  std::string text;
  Result<ExprPtr> tree;
};

/// An analyzer's parameters by name. Numbers are doubles, and a list is an array of them.
struct Arguments {
  std::map<std::string, Value, std::less<>> values;
  std::optional<Sql> predicate;

  [[nodiscard]] bool Has(std::string_view name) const { return values.contains(name); }
  [[nodiscard]] double Number(std::string_view name, double fallback = 0) const;
  [[nodiscard]] bool Flag(std::string_view name, bool fallback) const;
  [[nodiscard]] std::string Text(std::string_view name) const;
  [[nodiscard]] std::vector<double> Numbers(std::string_view name) const;
};

struct AnalyzerCall {
  std::span<const ExprPtr> columns;  ///< Bound, and of the kind that the analyzer accepts.
  const Arguments& arguments;
  const BindContext& context;
};

/// A metric: which columns and parameters it takes, and how it follows from states.
struct Analyzer {
  enum class Columns {
    kNone,
    kOne,
    kTwo,
    kSome,  ///< One or more.
    kAny,   ///< Zero or more.
    kName,  ///< One, which need not exist: it is passed as the argument `column`.
  };

  struct Parameter {
    enum class Kind {
      kNumber,
      kWholeNumber,
      kNumbers,
      kFlag,
      kText,
      kWord,
      kPattern,
      kPredicate,
      kQuery
    };

    std::string_view name;
    Kind kind = Kind::kNumber;
    bool required = false;
    double low = -std::numeric_limits<double>::infinity();  ///< Inclusive, for numbers.
    double high = std::numeric_limits<double>::infinity();
    std::vector<std::string_view> words;  ///< The choices of a `kWord`.
  };

  std::string_view key;     ///< In a suite: `standard_deviation`.
  std::string_view metric;  ///< In a report: `StandardDeviation`.
  Columns columns = Columns::kOne;
  Accepts accepts = Accepts::kAnything;
  Result<Recipe<Reading>> (*plan)(const AnalyzerCall&) = nullptr;
  std::vector<Parameter> parameters;
};

std::span<const Analyzer> AllAnalyzers();

/// Null if there is none of that key.
const Analyzer* FindAnalyzer(std::string_view key);

}  // namespace fireline
