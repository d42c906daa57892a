#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/schema.h"
#include "engines/findings.h"
#include "metrics/state.h"

namespace fireline {

/// The settled states of each measure that was asked, or why it alone could not be answered.
using Answers = std::vector<Result<GroupedStates>>;

class MarkedRows;

/// A source as an engine sees it. An engine implements the measures, and gets every rule.
class Dataset {
 public:
  virtual ~Dataset() = default;

  /// Inferred types may be revised by `Ask`. Its answers then mean nothing: bind and ask again.
  [[nodiscard]] virtual const Schema& schema() const = 0;

  /// For a caller that misses a column: takes in any that only ruled-out partitions have.
  virtual void LookForMoreColumns() {}

  /// Answers the measures over the rows where `where` is true, or all if it is null, reading
  /// the source once where it can. An error means that the source could not be read.
  virtual Result<Answers> Ask(std::span<const Measure> measures, const ExprPtr& where) = 0;

  /// Whether a call of a function that we do not know may still be answered.
  [[nodiscard]] virtual bool KnowsMoreFunctions() const { return false; }

  /// SQL for people to run, which gives the rows that `Mark` would mark. None if the engine has
  /// no SQL of its own.
  virtual std::optional<std::string> FailingRowsQuery(const Measure& /*failures*/) {
    return std::nullopt;
  }

  /// Fails unless `MarkedRows::Write` could make the folder without harm to the source.
  virtual Status CheckFolder(const std::string& folder, bool overwrite);

  /// The rows, with a column for each mark: true for those that a count counts, that have a
  /// repeated key, that are out of order, or that a lookup misses. The types of the columns that
  /// will be read must have been settled by an `Ask`. The dataset must outlive the result.
  virtual Result<std::unique_ptr<MarkedRows>> Mark(std::span<const Measure> marks);

  [[nodiscard]] virtual SourceFindings Findings() const = 0;
};

}  // namespace fireline
