#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/records/queries.h"

namespace fireline::cli {

struct RecordsVerb {
  std::string_view name;
  std::string_view summary;
  std::vector<std::string_view>
      flags;  ///< Those that it takes, of the ones that not every verb does.
  /// Not set for `counters` and `check`, which give no rows.
  std::function<Status(const records::StoredRecords&, records::Answer&)> query;
  std::optional<records::View> view;
};

/// The first is the default.
std::span<const RecordsVerb> RecordsVerbs();

/// Null if there is none. Spark Records' own names, such as `errorDetailCounts`, are known too.
const RecordsVerb* FindRecordsVerb(std::string_view word);

}  // namespace fireline::cli
