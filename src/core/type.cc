#include "fireline/type.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace fireline {

Type::Type(TypeId id, std::vector<Field> children)
    : id_(id), children_(std::make_shared<const std::vector<Field>>(std::move(children))) {}

Type Type::Decimal(int precision, int scale) {
  Type type(TypeId::kDecimal);
  type.precision_ = static_cast<short>(precision);
  type.scale_ = static_cast<short>(scale);
  return type;
}

Type Type::Array(Type element) { return {TypeId::kArray, {{"element", std::move(element)}}}; }

Type Type::Map(Type key, Type value) {
  return {TypeId::kMap, {{"key", std::move(key)}, {"value", std::move(value)}}};
}

Type Type::Struct(std::vector<Field> fields) { return {TypeId::kStruct, std::move(fields)}; }

std::span<const Field> Type::children() const {
  if (!children_) return {};
  return *children_;
}

std::string Type::ToString() const {
  static constexpr std::array<std::string_view, 18> kNames = {"void",
                                                              "boolean",
                                                              "tinyint",
                                                              "smallint",
                                                              "int",
                                                              "bigint",
                                                              "decimal",
                                                              "float",
                                                              "double",
                                                              "string",
                                                              "binary",
                                                              "date",
                                                              "timestamp",
                                                              "interval day to second",
                                                              "interval year to month",
                                                              "array",
                                                              "map",
                                                              "struct"};
  std::string text(kNames.at(static_cast<std::size_t>(id_)));
  if (id_ == TypeId::kDecimal) return fmt::format("{}({},{})", text, precision_, scale_);
  if (!IsNested()) return text;
  text += '<';
  for (const Field& child : children()) {
    if (&child != children().data()) text += ',';
    if (id_ == TypeId::kStruct) text += child.name + ':';
    text += child.type.ToString();
  }
  return text + '>';
}

bool Type::operator==(const Type& other) const {
  return id_ == other.id_ && precision_ == other.precision_ && scale_ == other.scale_ &&
         (children_ == other.children_ || std::ranges::equal(children(), other.children()));
}

}  // namespace fireline
