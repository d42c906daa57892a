#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engines/marked_rows.h"
#include "expr/binder.h"
#include "query/records/options.h"
#include "verify/source.h"

namespace fireline::records {

struct StoredRecord {
  Value whole;  ///< A struct of its envelope and custom columns, if those were asked for.
  std::span<const Value> issues;
  std::int64_t count = 1;  ///< The records that it stands for.
};

/// Returns whether it wants more.
using RecordVisitor = std::function<Result<bool>(const StoredRecord&)>;

/// A source in the envelope: records, or their exploded issues, which have a column `issue`.
class StoredRecords {
 public:
  struct Visit {
    bool errors_only = false;
    bool needs_whole = true;
    /// Lets a cluster send one record for all whose issues differ only in their details and in
    /// their causes' messages.
    bool counts_alike = false;
  };

  /// The options must outlive it.
  static Result<std::unique_ptr<StoredRecords>> Open(const QueryOptions& options);

  [[nodiscard]] const QueryOptions& options() const { return options_; }
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] Dataset& dataset() const { return *source_.dataset; }
  [[nodiscard]] MarkedRows& rows() const { return *rows_; }
  [[nodiscard]] BindContext context() const { return {rows_->schema(), source_.now}; }
  [[nodiscard]] bool is_exploded() const { return is_exploded_; }

  /// The type of `StoredRecord::whole`.
  [[nodiscard]] const Type& record_type() const { return record_type_; }
  [[nodiscard]] const Type& issue_type() const { return issue_type_; }
  /// One of the source's columns; a null pointer if it lacks it.
  [[nodiscard]] ExprPtr Column(std::string_view name) const;
  [[nodiscard]] std::vector<ExprPtr> Columns() const;

  /// Each includes `--where`. Under a partition column, a null is in neither of the last two.
  [[nodiscard]] const ExprPtr& all_rows() const { return all_rows_; }
  [[nodiscard]] const ExprPtr& error_rows() const { return error_rows_; }
  [[nodiscard]] const ExprPtr& data_rows() const { return data_rows_; }

  /// Visits the records that have issues.
  Status ForEach(const Visit& visit, const RecordVisitor& visitor) const;

 private:
  StoredRecords(const QueryOptions& options, Source source)
      : options_(options), source_(std::move(source)) {}
  Status ReadEnvelope();
  Status ReadLayout();
  Status FoldIssues(const ExprPtr& filter, const RecordVisitor& visitor) const;

  const QueryOptions& options_;
  Source source_;
  std::unique_ptr<MarkedRows> rows_;
  bool is_exploded_ = false;
  std::vector<ExprPtr> record_columns_;
  Type record_type_;
  Type issue_type_;
  ExprPtr all_rows_;
  ExprPtr error_rows_;
  ExprPtr data_rows_;
};

}  // namespace fireline::records
