#include "formats/odcs/types.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/text.h"

namespace fireline::odcs {
namespace {

struct LogicalType {
  std::string_view name;
  std::string_view family;    ///< In a schema rule.
  std::string_view physical;  ///< The first words of databases' names for it.
};

// Until version 3.1, `date` stood for timestamps too.
constexpr auto kLogicalTypes = std::to_array<LogicalType>({
    {"string", "text",
     "string text varchar varchar2 nvarchar nvarchar2 char nchar character bpchar"},
    {"integer", "integer",
     "int integer bigint smallint tinyint long short byte int2 int4 int8 int16 int32 int64 serial "
     "bigserial"},
    {"number", "numeric", "number numeric decimal double float real float4 float8 float32 float64"},
    {"boolean", "boolean", "boolean bool"},
    {"date", "temporal", "date"},
    {"timestamp", "temporal",
     "timestamp timestamptz timestamp_ntz timestamp_ltz timestamp_tz datetime datetime2"},
    {"time", "", "time"},
    {"array", "array", "array list"},
    {"object", "", "object struct record row map"},
    {"opaque", "", "uuid uniqueidentifier binary varbinary bytes bytea blob json jsonb variant"},
});

std::string LogicalTypeOf(std::string_view physical) {
  const std::string_view word = physical.substr(0, physical.find_first_of(" (<"));
  if (physical.ends_with("[]")) return "array";
  for (const LogicalType& type : kLogicalTypes) {
    for (const auto known : std::views::split(type.physical, ' ')) {
      if (std::string_view(known) == word) return std::string(type.name);
    }
  }
  return "";
}

}  // namespace

bool DeclaredType::IsSpeltOut() const {
  const bool is_scalar = logical == "integer" || logical == "number" || logical == "boolean";
  return !pattern.empty() || ((is_scalar || IsTime()) && stored == "string");
}

Result<DeclaredType> TypeOf(const Element& property) {
  const std::string physical = AsciiLower(TextAt(property.node, "physicalType"));
  DeclaredType type{.stored = LogicalTypeOf(physical)};
  type.logical = type.stored;
  if (const YamlNode* logical = Given(property.node, "logicalType")) {
    const std::vector<std::string_view> names(
        std::from_range, std::span(kLogicalTypes).first(kLogicalTypes.size() - 1) |
                             std::views::transform(&LogicalType::name));
    type.logical = FIRELINE_TRY(property.document.Word(*logical, "logicalType", names));
  }
  if (const std::size_t open = physical.find('(');
      type.stored == "string" && open != std::string::npos) {
    const std::string length =
        physical.substr(open + 1, physical.find_first_of(" )", open) - open - 1);
    if (std::ranges::all_of(length, IsDigit)) type.longest = length;
  }
  if (const YamlNode* options = Given(property.node, "logicalTypeOptions");
      options != nullptr && type.IsTime()) {
    // The standard spells ISO 8601 with a bare T, which no pattern may hold.
    const std::string format = TextAt(*options, "format");
    if (!AsciiLower(format).starts_with("yyyy-mm-ddt")) type.pattern = format;
  }
  return type;
}

Result<SchemaRule::Column> DeclaredColumn(const Element& property) {
  const DeclaredType type = FIRELINE_TRY(TypeOf(property));
  const auto family_of = [](std::string_view logical) {
    const auto* found = std::ranges::find(kLogicalTypes, logical, &LogicalType::name);
    return found == kLogicalTypes.end() ? "" : std::string(found->family);
  };
  SchemaRule::Column column{property.path.Key()};
  if (type.IsSpeltOut()) return column;
  // The physical type says what is stored, but an integer may be kept as a `number(38)`.
  const bool goes_by_logical =
      type.stored.empty() || (type.stored == "number" && type.logical == "integer");
  column.family = family_of(goes_by_logical ? type.logical : type.stored);
  if (column.family == "boolean") return SchemaRule::Column{column.name, TypeId::kBoolean};
  return column;
}

}  // namespace fireline::odcs
