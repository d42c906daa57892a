#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace fireline {

/// How much Great Expectations tells of a result.
struct ResultFormat {
  enum class Level { kBooleanOnly, kBasic, kSummary, kComplete };

  Level level = Level::kBasic;
  std::size_t partial_count = 20;
  std::vector<std::string> index_columns;
  bool with_rows = false;
  bool without_values = false;
  std::optional<bool> with_query;
};

/// What a suite's result repeats of the suite.
struct ExpectationSuite {
  bool is_legacy = false;         ///< Whether it has the shape of 0.18 and not that of 1.x.
  std::string parameters = "{}";  ///< A JSON object.
  std::int64_t now = 0;
};

/// The entry of a Great Expectations suite that a rule stands for.
struct Expectation {
  /// What its result holds.
  enum class Shape {
    kRows,       ///< Counts and lists of rows, those with no value apart.
    kAllRows,    ///< The same, for a test of whether there is a value.
    kPairs,      ///< As `kRows`, but a row is listed as an array.
    kObserved,   ///< The rule's value, unless its observation has another.
    kOnlyFacts,  ///< Nothing but the observation's facts.
  };

  std::string type;  ///< As written: `expect_column_values_to_be_unique`.
  /// A JSON object on one line. Parameters are filled in, unless they are missing or read the
  /// clock.
  std::string kwargs;
  /// Whether Fireline's own spelling of the rule would give the same verdict on any data.
  bool has_native_form = false;

  std::string filled_kwargs;  ///< As they were run.
  /// The entry's other keys and their JSON, such as `meta`.
  std::vector<std::pair<std::string, std::string>> extras;
  Shape shape = Shape::kObserved;
  ResultFormat format;
  std::shared_ptr<const ExpectationSuite> suite;
};

}  // namespace fireline
