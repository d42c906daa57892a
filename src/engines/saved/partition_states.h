#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>

#include "engines/marked_rows.h"
#include "engines/saved/state_record.h"

namespace fireline {

/// Passes questions on to a dataset, and keeps the states of its answers.
class RecordingDataset final : public Dataset {
 public:
  /// A server sends final values for some measures. Without `keeps_examples`, samples are blank.
  RecordingDataset(std::unique_ptr<Dataset> inner, bool is_server, bool keeps_examples)
      : inner_(std::move(inner)), is_server_(is_server), keeps_examples_(keeps_examples) {}

  [[nodiscard]] const Schema& schema() const override { return inner_->schema(); }
  void LookForMoreColumns() override { inner_->LookForMoreColumns(); }
  Result<Answers> Ask(std::span<const Measure> measures, const ExprPtr& where) override;
  [[nodiscard]] bool KnowsMoreFunctions() const override { return inner_->KnowsMoreFunctions(); }
  std::optional<std::string> FailingRowsQuery(const Measure& failures) override {
    return inner_->FailingRowsQuery(failures);
  }
  Status CheckFolder(const std::string& folder, bool overwrite) override {
    return inner_->CheckFolder(folder, overwrite);
  }
  Result<std::unique_ptr<MarkedRows>> Mark(std::span<const Measure> marks) override {
    return inner_->Mark(marks);
  }
  [[nodiscard]] SourceFindings Findings() const override { return inner_->Findings(); }

  /// Replaces whatever was saved under the name. Call it once, after the last question.
  Status SaveAs(const std::string& partition, StateShelf& shelf);

 private:
  std::unique_ptr<Dataset> inner_;
  bool is_server_;
  bool keeps_examples_;
  Schema recorded_under_;
  StateRecord record_;
  StateShelf::Changes changes_;
};

/// The partitions that have one of the names or match one as a glob, in order of name, as one
/// dataset that answers from their saved states. The shelf must outlive it.
Result<std::unique_ptr<Dataset>> OpenSavedPartitions(StateShelf& shelf,
                                                     std::span<const std::string> names);

}  // namespace fireline
