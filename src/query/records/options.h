#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fireline/records.h"
#include "fireline/source_options.h"

namespace fireline::records {

/// Which records to ask about, and how.
struct QueryOptions : SourceOptions {
  /// The column that tells error rows from data rows. If empty, `par_cat` if there is one.
  std::string partition_column;
  std::string error_value = "bad";
  bool flat = false;  ///< Goes by the ERROR bit, whatever columns there are.

  IdMessages id_messages;
  std::string class_fragment;         ///< A location's class must contain it.
  std::string frame_filter;           ///< Spark SQL that a location must satisfy.
  std::vector<std::string> group_by;  ///< For error details, in place of the record.
  std::vector<std::string> with;      ///< The custom columns to show beside the data.
  bool samples = false;               ///< Whether counts have a `sample_record`.
  bool locations_as_text = false;
  std::optional<std::int64_t> limit;
  std::optional<std::int64_t> inputs;  ///< The job's count, since skipped inputs leave no record.

  std::string to;  ///< A folder to write a view to, in place of giving its rows.
  bool overwrite = false;
};

}  // namespace fireline::records
