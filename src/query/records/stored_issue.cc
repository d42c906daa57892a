#include "query/records/stored_issue.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"

namespace fireline::records {
namespace {

/// As in Spark, case does not count.
std::optional<std::size_t> IndexOfField(const Type& type, std::string_view name) {
  for (std::size_t i = 0; type.id() == TypeId::kStruct && i < type.children().size(); ++i) {
    if (EqualsIgnoreCase(type.children()[i].name, name)) return i;
  }
  return std::nullopt;
}

std::optional<std::int32_t> IntIn(const Value& value, std::string_view name) {
  const Value& field = FieldIn(value, name);
  if (field.is_null() || !field.type().IsNumeric()) return std::nullopt;
  return static_cast<std::int32_t>(std::clamp<double>(field.ToDouble(), INT32_MIN, INT32_MAX));
}

Value TextIn(const Value& value, std::string_view name) {
  const Value& field = FieldIn(value, name);
  return TextOrNull(field.is_null() ? std::nullopt : std::optional(field.ToString()));
}

}  // namespace

const Value& FieldIn(const Value& value, std::string_view name) {
  static const Value absent;
  if (value.is_null()) return absent;
  const std::optional<std::size_t> index = IndexOfField(value.type(), name);
  return index ? value.items()[*index] : absent;
}

std::span<const Value> ElementsOf(const Value& value) {
  if (value.is_null() || value.type().id() != TypeId::kArray) return {};
  return value.items();
}

Type FieldType(const Type& type, std::string_view name) {
  const std::optional<std::size_t> index = IndexOfField(type, name);
  return index ? type.children()[*index].type : Type();
}

Type ElementType(const Type& type) {
  return type.id() == TypeId::kArray ? type.children().front().type : Type();
}

StoredIssue::StoredIssue(const Value& issue)
    : category(static_cast<Category>(IntIn(issue, "category").value_or(0))),
      id(IntIn(issue, "id")),
      message(TextIn(issue, "message")) {}

Value StoredIssue::Letter() const {
  const std::string letter(LetterOf(category));
  return TextOrNull(letter.empty() ? std::nullopt : std::optional(letter));
}

Value StoredIssue::Id() const { return IntOrNull(id); }

Value StoredIssue::Description(const IdMessages& id_messages) const {
  return TextOrNull(id ? id_messages.Find(category, *id) : std::nullopt);
}

Value FrameValue(const Value& stored) {
  return Value::Nested({TextIn(stored, "className"), TextIn(stored, "methodName"),
                        TextIn(stored, "fileName"), IntOrNull(IntIn(stored, "lineNumber"))},
                       FrameType());
}

std::string FrameText(const Value& frame) {
  const auto part = [&](std::size_t index, std::string_view before, std::string_view after) {
    const Value& value = frame.items()[index];
    if (value.is_null() || value.ToString().empty()) return std::string();
    return fmt::format("{}{}{}", before, value.ToString(), after);
  };
  return fmt::format("{}{}({}{})", part(0, "", "."), part(1, "", ""), part(2, "", ""),
                     part(3, ":", ""));
}

}  // namespace fireline::records
