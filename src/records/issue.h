#pragma once

#include <string_view>

#include "fireline/records.h"

namespace fireline::records {

/// An issue whose message is the text as it is, but for a detail after ` ::: `.
Issue SplitIssue(Category category, std::string_view text);

/// `E01001: `, which opens a message.
std::string PrefixOf(Category category, std::int32_t id);

// The types of the envelope's columns, and values of them.
Value IntOrNull(std::optional<std::int32_t> number);
Value TextOrNull(const std::optional<std::string>& text);
const Type& FrameType();
const Type& CausesType();
const Type& IssuesType();
/// Null if there are none.
Value IssuesValue(const std::vector<Issue>& issues);

}  // namespace fireline::records
