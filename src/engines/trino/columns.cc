#include "engines/trino/columns.h"

#include <array>
#include <optional>

#include "core/decimal.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::trino {
namespace {

/// An element that may be missing, in which case so is everything under it.
using JsonPath = simdjson::simdjson_result<simdjson::dom::element>;

constexpr auto kPlainTypes = std::to_array<std::pair<std::string_view, TypeId>>({
    {"unknown", TypeId::kNull},
    {"boolean", TypeId::kBoolean},
    {"tinyint", TypeId::kTinyint},
    {"smallint", TypeId::kSmallint},
    {"integer", TypeId::kInt},
    {"bigint", TypeId::kBigint},
    {"real", TypeId::kFloat},
    {"double", TypeId::kDouble},
    {"varbinary", TypeId::kBinary},
    {"date", TypeId::kDate},
    {"timestamp", TypeId::kTimestamp},
    {"timestamp with time zone", TypeId::kTimestamp},
    {"interval day to second", TypeId::kInterval},
    {"interval year to month", TypeId::kMonthInterval},
});

template <class T>
std::optional<T> Found(const JsonPath& path) {
  T value;
  if (path.get(value) != simdjson::SUCCESS) return std::nullopt;
  return value;
}

std::optional<Type> ReadType(const JsonPath& signature);

std::optional<Type> ReadDecimalType(const JsonPath& arguments) {
  const auto precision = Found<std::uint64_t>(arguments.at(0)["value"]);
  const auto scale = Found<std::uint64_t>(arguments.at(1)["value"]);
  if (!precision || !scale || *precision > kMaxDecimalPrecision || *scale > *precision) return {};
  return Type::Decimal(static_cast<int>(*precision), static_cast<int>(*scale));
}

std::optional<Type> ReadMapType(const JsonPath& arguments) {
  const std::optional<Type> key = ReadType(arguments.at(0)["value"]);
  const std::optional<Type> value = ReadType(arguments.at(1)["value"]);
  if (!key || !value) return std::nullopt;
  return Type::Map(key->IsNested() ? TypeId::kString : *key, *value);
}

std::optional<Type> ReadRowType(const JsonPath& arguments) {
  const auto list = Found<simdjson::dom::array>(arguments);
  if (!list) return std::nullopt;
  std::vector<Field> fields;
  for (const simdjson::dom::element argument : *list) {
    const std::optional<Type> type = ReadType(argument["value"]["typeSignature"]);
    if (!type) return std::nullopt;
    const auto name = Found<std::string_view>(argument["value"]["fieldName"]["name"]);
    fields.push_back({name ? std::string(*name) : fmt::format("field{}", fields.size()), *type});
  }
  return Type::Struct(std::move(fields));
}

std::optional<Type> ReadType(const JsonPath& signature) {
  const auto name = Found<std::string_view>(signature["rawType"]);
  if (!name) return std::nullopt;
  const JsonPath arguments = signature["arguments"];
  if (name == "decimal") return ReadDecimalType(arguments);
  if (name == "array") return ReadType(arguments.at(0)["value"]).transform(Type::Array);
  if (name == "map") return ReadMapType(arguments);
  if (name == "row") return ReadRowType(arguments);
  for (const auto& [plain, id] : kPlainTypes) {
    if (EqualsIgnoreCase(*name, plain)) return id;
  }
  return TypeId::kString;
}

}  // namespace

Result<std::vector<ResultColumn>> ReadColumns(simdjson::dom::array columns) {
  std::vector<ResultColumn> read;
  for (const simdjson::dom::element column : columns) {
    const auto name = Found<std::string_view>(column["name"]);
    const auto native_type = Found<std::string_view>(column["type"]);
    const std::optional<Type> type = ReadType(column["typeSignature"]);
    if (!name || !native_type || !type) {
      return SourceError("cannot read Trino's description of column {}", read.size() + 1);
    }
    read.push_back({std::string(*name), *type, std::string(*native_type)});
  }
  return read;
}

}  // namespace fireline::trino
