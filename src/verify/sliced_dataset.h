#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "expr/parameters.h"
#include "verify/source.h"

namespace fireline {

/// Shows a source one slice at a time: the rows that share a day, or another value.
///
/// The first question is answered as if there were no rows, and meanwhile put to the source with
/// the slices as groups. When a slice is then asked the same, nothing is read. Only a measure that
/// is new, or a whole query, reads that slice again.
class SlicedDataset : public Dataset {
 public:
  /// `by` is a column, whose timestamps count as their day, or an expression. The source's own
  /// filter applies.
  SlicedDataset(const Source& source, std::string by, Parameters parameters, bool shows_cells);

  /// The rows of each slice, null included; known after the first question.
  [[nodiscard]] const std::map<Value, std::int64_t>& slices() const { return slices_; }
  void Show(const Value& slice) { shown_ = slice; }
  /// How many times a slice was read again.
  [[nodiscard]] std::int64_t rereads() const { return rereads_; }

  [[nodiscard]] const Schema& schema() const override { return whole_->schema(); }
  void LookForMoreColumns() override { whole_->LookForMoreColumns(); }
  Result<Answers> Ask(std::span<const Measure> measures, const ExprPtr& where) override;
  [[nodiscard]] bool KnowsMoreFunctions() const override { return whole_->KnowsMoreFunctions(); }
  [[nodiscard]] SourceFindings Findings() const override { return whole_->Findings(); }

 private:
  using StatesBySlice = std::map<Value, GroupedStates>;

  Status Bind();
  [[nodiscard]] Result<ExprPtr> BindKey() const;
  Status AskEverySlice(std::span<const Measure> measures);
  Result<Answers> AskShownSlice(std::span<const Measure> measures, const ExprPtr& where);
  /// The same for measures that ask the same.
  std::size_t NumberOf(Measure measure);

  const Source* source_;
  Dataset* whole_;
  std::string by_;
  Parameters parameters_;
  bool shows_cells_;

  ExprPtr key_;
  ExprPtr where_;
  std::optional<Schema> answered_schema_;  ///< Under which `answers_` hold.
  MeasureSet numbered_;
  std::map<std::size_t, Result<StatesBySlice>> answers_;
  std::map<Value, std::int64_t> slices_;
  std::optional<Value> shown_;
  std::int64_t rereads_ = 0;
};

}  // namespace fireline
