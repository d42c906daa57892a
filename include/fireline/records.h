#pragma once

#include <cstdint>
#include <expected>
#include <map>
#include <memory>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fireline/error.h"
#include "fireline/value.h"

/// The Spark Records envelope, in which each row of a job's output carries its own log.
namespace fireline::records {

/// The bits of `Envelope::features`.
namespace feature {
inline constexpr std::int32_t kError = 1;
inline constexpr std::int32_t kWarning = 2;
inline constexpr std::int32_t kInfo = 4;
inline constexpr std::int32_t kDebug = 8;
inline constexpr std::int32_t kSkip = 16;     ///< Not to be stored.
inline constexpr std::int32_t kInvalid = 32;  ///< Of the wrong schema, say.
inline constexpr std::int32_t kCorrupt = 64;  ///< It could not be parsed.
inline constexpr std::int32_t kInternalRecord = 256;
inline constexpr std::int32_t kUnknown = 512;
inline constexpr std::int32_t kQualityConcern = 1024;
inline constexpr std::int32_t kLateArrival = 2048;
/// This bit and the fourteen above it belong to applications.
inline constexpr std::int32_t kFirstOfApplication = 1 << 16;
}  // namespace feature

/// Each is also the feature bit that an issue of its kind sets.
enum class Category : std::int32_t { kError = 1, kWarning = 2, kInfo = 4, kDebug = 8 };

/// `E`, `W`, `I` or `D`; empty for a number that is no category.
std::string_view LetterOf(Category category);

/// The ids of the built-in errors.
namespace error_id {
inline constexpr std::int32_t kInternal = 1;
inline constexpr std::int32_t kUnsupportedSchema = 2;
inline constexpr std::int32_t kMissingArgument = 3;
inline constexpr std::int32_t kDataQuality = 4;
}  // namespace error_id

struct StackFrame {
  std::string class_name;  ///< In C++, all that qualifies the function's name.
  std::string method_name;
  std::string file_name;
  std::int32_t line_number = 0;

  static StackFrame At(const std::source_location& place);
  bool operator==(const StackFrame&) const = default;
};

struct Cause {
  std::string message;
  std::vector<StackFrame> stack;  ///< Innermost first.
};

struct Issue {
  Category category = Category::kError;
  std::string message;        ///< `W01024: rare number`
  std::vector<Cause> causes;  ///< For an error: the exception, and then each that it nests.
  std::optional<std::int32_t> id;
  std::optional<std::string> details;  ///< The part that varies, kept apart so that messages group.
};

/// What an issue says beside its text.
struct About {
  std::string detail;  ///< If it is empty, one line of text `a ::: b` has the detail `b`.
  std::int32_t id = 0;
};

/// An issue with its letter and id before its text, and no causes.
Issue MakeIssue(Category category, std::string_view text, const About& about = {});

struct Envelope {
  std::int32_t features = 0;
  std::string flight;
  std::vector<Issue> issues;

  [[nodiscard]] bool is_error() const { return (features & feature::kError) != 0; }
};

template <class Data, class Source>
struct Record : Envelope {
  std::optional<Data> data;
  std::optional<Source> source;
};

/// What each id means. Rows do not store it. It starts with the built-in ids.
class IdMessages {
 public:
  IdMessages();

  void Add(Category category, std::int32_t id, std::string description);
  [[nodiscard]] std::optional<std::string> Find(Category category, std::int32_t id) const;

 private:
  std::map<std::pair<Category, std::int32_t>, std::string> descriptions_;
};

/// The rates are of records with data, not of inputs. A rate on its limit passes.
struct QualityLimits {
  QualityLimits(std::int64_t fewest_inputs, double most_errors, double most_skipped)
      : min_inputs(fewest_inputs), max_error_rate(most_errors), max_skipped_rate(most_skipped) {}

  std::int64_t min_inputs;
  double max_error_rate;
  double max_skipped_rate;
};

/// Named counts, which add up in any order. Not thread-safe: keep one for each thread, then merge.
class Counters {
 public:
  void Add(std::string_view name, std::int64_t amount = 1);
  void Merge(const Counters& other);

  // What the life cycle counts.
  void CountInputs(std::int64_t inputs = 1);
  void CountSkipped(std::int64_t inputs = 1);
  /// A record is an error or else data; the issues are counted apart.
  void CountRecords(std::int32_t features, bool is_error, std::int64_t records = 1);
  void CountIssues(Category category, std::optional<std::int32_t> id, std::int64_t issues = 1);

  /// 0 for a name that was never counted.
  [[nodiscard]] std::int64_t operator[](std::string_view name) const;
  [[nodiscard]] const std::map<std::string, std::int64_t, std::less<>>& all() const {
    return counts_;
  }
  /// A line `name: value` for each, in order of name.
  [[nodiscard]] std::string ToString() const;

  /// Judges a job without reading its output. The first limit that is broken gives an error whose
  /// id is `error_id::kDataQuality`.
  [[nodiscard]] std::expected<void, Issue> CheckDataQuality(const QualityLimits& limits) const;
  /// `inputs: 106, skipped: 1, errors: 6, withData: 99`
  [[nodiscard]] std::string Summary() const;

 private:
  std::map<std::string, std::int64_t, std::less<>> counts_;
};

/// Writes records to a folder of Parquet files that appears on `Finish`, whole or not at all. After
/// an error other than a record of the wrong type, it writes nothing.
class RecordWriter {
 public:
  /// Fails if the folder holds anything, unless it is to be overwritten.
  static Result<std::unique_ptr<RecordWriter>> Open(const std::string& folder, const Type& data,
                                                    const Type& source, bool overwrite = false);
  virtual ~RecordWriter() = default;

  /// Each value must be null or have the type that the writer was opened with.
  virtual Status Add(const Envelope& envelope, const Value& data, const Value& source) = 0;
  virtual Status Finish() = 0;
};

}  // namespace fireline::records
