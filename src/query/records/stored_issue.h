#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "records/issue.h"

namespace fireline::records {

// Other writers order an envelope's fields differently, widen its integers and leave out what is
// always null, so fields go by name.

/// Null if the value is no struct, or lacks the field.
const Value& FieldIn(const Value& value, std::string_view name);
/// None unless the value is an array.
std::span<const Value> ElementsOf(const Value& value);
/// `void` if the type is no struct, or lacks the field.
Type FieldType(const Type& type, std::string_view name);
Type ElementType(const Type& type);

/// What the queries group and show of an issue.
struct StoredIssue {
  explicit StoredIssue(const Value& issue);

  [[nodiscard]] Value Letter() const;
  [[nodiscard]] Value Id() const;
  [[nodiscard]] Value Description(const IdMessages& id_messages) const;

  Category category;
  std::optional<std::int32_t> id;
  Value message;
};

/// A stack's element in `FrameType`.
Value FrameValue(const Value& stored);
/// `jobs.Parser.read(Parser.scala:12)`
std::string FrameText(const Value& frame);

}  // namespace fireline::records
