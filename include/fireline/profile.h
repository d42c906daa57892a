#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"
#include "fireline/source_options.h"
#include "fireline/value.h"

namespace fireline {

struct ProfileOptions : SourceOptions {
  /// A column's values are counted if it is estimated to have at most this many.
  std::size_t histogram_limit = 120;
  bool show_cells = true;  ///< If not, no values are counted, and no message quotes a cell.
};

/// Deequ's classes of values.
enum class DataClass { kUnknown, kFractional, kIntegral, kBoolean, kString };

struct ValueCount {
  Value value;
  std::int64_t count = 0;
};

/// What a column holds. A statistic is absent if the type has none, or there are no values.
struct ColumnProfile {
  std::string name;
  Type type;
  DataClass data_class = DataClass::kUnknown;  ///< For a string column, what its cells spell.
  std::int64_t present = 0;                    ///< The rows that are not null.
  std::optional<std::int64_t> approx_distinct;
  /// Of numbers and times, in their own type. For strings that all spell numbers, doubles.
  std::optional<Value> minimum;
  std::optional<Value> maximum;
  std::optional<Value> sum;
  std::optional<double> mean;
  std::optional<double> standard_deviation;  ///< Of the population.
  /// The 1st to the 99th of the finite values, each within 1% in rank. Times are in seconds.
  std::vector<double> percentiles;
  std::optional<std::int64_t> min_length;  ///< In code points.
  std::optional<std::int64_t> max_length;
  /// Every value, null included, from the most common; empty for a column of many values.
  std::vector<ValueCount> histogram;
};

struct Profile {
  std::string source;
  std::string engine;
  std::int64_t rows = 0;
  std::vector<ColumnProfile> columns;
  std::vector<std::string> notes;  ///< Faults of the source, and what could not be measured.
};

/// Describes every column in at most two scans.
Result<Profile> ProfileSource(const ProfileOptions& options);

std::string_view ToString(DataClass data_class);

/// Deequ's fields and no others.
std::string RenderDeequJson(const Profile& profile);
/// Deequ's fields, and the rest of the profile beside them.
std::string RenderJson(const Profile& profile);
/// One page that needs no other file.
std::string RenderHtml(const Profile& profile);
/// For a terminal, with ANSI colours if asked, naming `examples` common values of each column.
std::string RenderTable(const Profile& profile, bool colour = false, std::size_t examples = 3);

/// A suggested rule in Deequ's terms.
struct Suggestion {
  std::string column;
  std::string description;
  std::string current_value;
  std::string constraint_name;
  std::string suggesting_rule;
  std::string rule_description;
  std::string code;  ///< A call on Deequ's `Check`, in Scala.
};

struct SuggestedSuite {
  std::string yaml;                     ///< The suite, with the evidence for each rule.
  std::vector<Suggestion> suggestions;  ///< Its rules on columns, where Deequ has their like.
};

/// Profiles a source, and keeps of the rules that its profile suggests those that it passes.
Result<SuggestedSuite> SuggestSuite(const ProfileOptions& options);

std::string RenderDeequJson(const SuggestedSuite& suite);

}  // namespace fireline
