#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "engines/sql/relation.h"
#include "metrics/measure.h"

namespace fireline {

struct PreparedLookup {
  Measure measure;    ///< With its arguments in the types in which they are compared.
  std::string known;  ///< A query of the other source's keys, as `r0, r1, …`.
};

/// Turns a lookup's other source into SQL: a table of the server, a place that Spark can read, or
/// a small local file, whose keys are sent inline.
class KnownKeys {
 public:
  /// A dry run prints its queries, so without `show_cells` it leaves the inline keys out.
  KnownKeys(SqlSession& session, bool show_cells, bool dry_run, std::stop_token stop)
      : session_(session),
        stop_(std::move(stop)),
        show_cells_(show_cells),
        withholds_keys_(dry_run && !show_cells) {}

  /// A fault of the other source is `kEvaluation`, as it spoils this one measure.
  Result<PreparedLookup> Prepare(const Measure& lookup, const Relation& own);

  /// What the readers of local files assumed.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  Result<PreparedLookup> FromServer(const Measure& lookup, const Relation& own);
  Result<PreparedLookup> FromLocalFile(const Measure& lookup, const Relation& own);

  SqlSession& session_;
  std::stop_token stop_;
  bool show_cells_;
  bool withholds_keys_;
  std::vector<std::string> notes_;
};

}  // namespace fireline
