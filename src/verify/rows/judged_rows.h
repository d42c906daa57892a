#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engines/marked_rows.h"
#include "rules/row_faults.h"
#include "verify/source.h"

namespace fireline {

/// A source's rows after a check, with what each rule made of each. Quarantine, records, row-level
/// results and slices all come from this.
struct JudgedRows {
  struct Wanted {
    bool faults = false;
    bool row_results = false;
  };

  /// The source and the report's results must outlive it.
  static Result<JudgedRows> Open(const Source& source, const Report& report, Wanted wanted);

  [[nodiscard]] BindContext context() const { return {rows->schema(), now}; }

  std::unique_ptr<MarkedRows> rows;
  std::size_t own_columns = 0;  ///< The first of the schema, which are the source's.
  std::int64_t now = 0;
  ExprPtr where;  ///< The run's, bound; null for every row.
  std::vector<RowFault> faults;
  /// Under a Deequ check's description, or the name of any other rule.
  std::vector<std::pair<std::string, ExprPtr>> row_results;
};

}  // namespace fireline
