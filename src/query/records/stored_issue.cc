#include "query/records/stored_issue.h"

#include <algorithm>

#include <fmt/format.h>

namespace fireline::records {
namespace {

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
  if (value.is_null() || value.type().id() != TypeId::kStruct) return absent;
  const std::span<const Field> fields = value.type().children();
  const auto field = std::ranges::find(fields, name, &Field::name);
  return field == fields.end() ? absent : value.items()[field - fields.begin()];
}

std::span<const Value> ElementsOf(const Value& value) {
  if (value.is_null() || value.type().id() != TypeId::kArray) return {};
  return value.items();
}

Type FieldType(const Type& type, std::string_view name) {
  const auto field = std::ranges::find(type.children(), name, &Field::name);
  return type.id() != TypeId::kStruct || field == type.children().end() ? Type() : field->type;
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
