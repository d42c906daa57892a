#include "engines/arrow/arrow_values.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/scalar.h>
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>
#include <fmt/format.h>

#include "core/calendar.h"
#include "core/decimal.h"

namespace fireline {
namespace {

using ArrowId = arrow::Type;

constexpr int kUnsigned64Digits = 20;

Type DecimalFromArrow(const arrow::DecimalType& type) {
  const bool spark_has_it = type.precision() <= kMaxDecimalPrecision && type.scale() >= 0 &&
                            type.scale() <= type.precision();
  return spark_has_it ? Type::Decimal(type.precision(), type.scale()) : TypeId::kString;
}

/// `09:30:00.25`, with as many decimals as it takes.
std::string FormatTimeOfDay(std::int64_t count, const arrow::DataType& type) {
  const int decimals = 3 * static_cast<const arrow::TimeType&>(type).unit();
  const auto per_second = static_cast<std::int64_t>(PowerOfTen(decimals));
  const std::int64_t seconds = FloorDivide(count, per_second);
  std::string text =
      fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (const std::int64_t fraction = FloorModulo(count, per_second); fraction != 0) {
    text += fmt::format(".{:0{}}", fraction, decimals);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

/// `14 months 2 days 00:00:03.5`, as DuckDB reads it back.
std::string FormatCalendarInterval(arrow::MonthDayNanoIntervalType::MonthDayNanos span) {
  std::string text;
  if (span.months != 0) text += fmt::format("{} months ", span.months);
  if (span.days != 0) text += fmt::format("{} days ", span.days);
  const std::int64_t micros = span.nanoseconds / 1000;
  if (micros < 0) text += '-';
  return text + FormatTimeOfDay(std::abs(micros), *arrow::time64(arrow::TimeUnit::MICRO));
}

/// Reads one cell as the array's own class.
class ArrowCell {
 public:
  ArrowCell(const arrow::Array& array, std::int64_t row, const Type& type)
      : array_(array), row_(row), type_(type) {}

  [[nodiscard]] Value Read() const {
    if (array_.IsNull(row_)) return Value::Null(type_);
    switch (array_.type_id()) {
      case ArrowId::DICTIONARY: {
        const auto& codes = As<arrow::DictionaryArray>();
        return ArrowCell(*codes.dictionary(), codes.GetValueIndex(row_), type_).Read();
      }
      case ArrowId::EXTENSION:
        return ArrowCell(*As<arrow::ExtensionArray>().storage(), row_, type_).Read();
      case ArrowId::RUN_END_ENCODED: {
        const auto run = array_.Slice(row_, 1);
        const auto& runs = static_cast<const arrow::RunEndEncodedArray&>(*run);
        return ArrowCell(*runs.values(), runs.FindPhysicalOffset(), type_).Read();
      }
      default:
        return ReadPresent();
    }
  }

 private:
  template <class Array>
  [[nodiscard]] const Array& As() const {
    return static_cast<const Array&>(array_);
  }

  template <class Stored>
  [[nodiscard]] Stored Raw() const {
    return array_.data()->GetValues<Stored>(1)[row_];
  }

  [[nodiscard]] Value ReadPresent() const {
    switch (type_.id()) {
      case TypeId::kNull:
        return {};
      case TypeId::kBoolean:
        return Value::Boolean(As<arrow::BooleanArray>().Value(row_));
      case TypeId::kDecimal:
        return Value::Decimal(Unscaled(), type_);
      case TypeId::kFloat:
        return Value::Double(array_.type_id() == ArrowId::FLOAT
                                 ? Raw<float>()
                                 : arrow::util::Float16::FromBits(Raw<std::uint16_t>()).ToFloat(),
                             type_);
      case TypeId::kDouble:
        return Value::Double(Raw<double>());
      case TypeId::kString:
      case TypeId::kBinary:
        return Value::String(Text(), type_);
      case TypeId::kArray:
      case TypeId::kMap:
        return Value::Nested(Items(), type_);
      case TypeId::kStruct:
        return Value::Nested(Fields(array_, row_), type_);
      default:
        return Value::Integer(Integer(), type_);
    }
  }

  [[nodiscard]] std::int64_t Integer() const {
    switch (array_.type_id()) {
      case ArrowId::INT8:
        return Raw<std::int8_t>();
      case ArrowId::UINT8:
        return Raw<std::uint8_t>();
      case ArrowId::INT16:
        return Raw<std::int16_t>();
      case ArrowId::UINT16:
        return Raw<std::uint16_t>();
      case ArrowId::UINT32:
        return Raw<std::uint32_t>();
      case ArrowId::INT64:
        return Raw<std::int64_t>();
      case ArrowId::DATE64:
        return FloorDivide(ToMicros(Raw<std::int64_t>(), arrow::TimeUnit::MILLI), kMicrosPerDay);
      case ArrowId::TIMESTAMP:
        return ToMicros(Raw<std::int64_t>(),
                        static_cast<const arrow::TimestampType&>(*array_.type()).unit());
      case ArrowId::DURATION:
        return ToMicros(Raw<std::int64_t>(),
                        static_cast<const arrow::DurationType&>(*array_.type()).unit());
      default:
        return Raw<std::int32_t>();
    }
  }

  [[nodiscard]] Int128 Unscaled() const {
    switch (array_.type_id()) {
      case ArrowId::UINT64:
        return Raw<std::uint64_t>();
      case ArrowId::DECIMAL32:
        return Raw<std::int32_t>();
      case ArrowId::DECIMAL64:
        return Raw<std::int64_t>();
      default:  // Up to 38 digits lie in the low half of a 256-bit decimal.
        return std::bit_cast<Int128>(
            arrow::Decimal128(As<arrow::FixedSizeBinaryArray>().GetValue(row_)).ToBytes());
    }
  }

  [[nodiscard]] std::string Text() const {
    switch (array_.type_id()) {
      case ArrowId::STRING:
      case ArrowId::BINARY:
        return As<arrow::BinaryArray>().GetString(row_);
      case ArrowId::LARGE_STRING:
      case ArrowId::LARGE_BINARY:
        return As<arrow::LargeBinaryArray>().GetString(row_);
      case ArrowId::STRING_VIEW:
      case ArrowId::BINARY_VIEW:
        return As<arrow::BinaryViewArray>().GetString(row_);
      case ArrowId::FIXED_SIZE_BINARY:
        return As<arrow::FixedSizeBinaryArray>().GetString(row_);
      case ArrowId::TIME32:
        return FormatTimeOfDay(Raw<std::int32_t>(), *array_.type());
      case ArrowId::TIME64:
        return FormatTimeOfDay(Raw<std::int64_t>(), *array_.type());
      case ArrowId::INTERVAL_MONTH_DAY_NANO:
        return FormatCalendarInterval(As<arrow::MonthDayNanoIntervalArray>().GetValue(row_));
      default:  // Only a row out of range has no scalar.
        return array_.GetScalar(row_).ValueOrDie()->ToString();
    }
  }

  [[nodiscard]] std::shared_ptr<arrow::Array> ItemArray() const {
    switch (array_.type_id()) {
      case ArrowId::LARGE_LIST:
        return As<arrow::LargeListArray>().value_slice(row_);
      case ArrowId::LIST_VIEW:
        return As<arrow::ListViewArray>().value_slice(row_);
      case ArrowId::LARGE_LIST_VIEW:
        return As<arrow::LargeListViewArray>().value_slice(row_);
      case ArrowId::FIXED_SIZE_LIST:
        return As<arrow::FixedSizeListArray>().value_slice(row_);
      default:
        return As<arrow::ListArray>().value_slice(row_);
    }
  }

  [[nodiscard]] std::vector<Value> Items() const {
    const std::shared_ptr<arrow::Array> array = ItemArray();
    std::vector<Value> items;
    for (std::int64_t item = 0; item < array->length(); ++item) {
      if (type_.id() == TypeId::kMap) {
        items.append_range(Fields(*array, item));
      } else {
        items.push_back(ArrowCell(*array, item, type_.children()[0].type).Read());
      }
    }
    return items;
  }

  /// A struct's fields, or the key and value of a map's entry.
  [[nodiscard]] std::vector<Value> Fields(const arrow::Array& structs, std::int64_t row) const {
    std::vector<Value> values;
    for (const auto& field : static_cast<const arrow::StructArray&>(structs).fields()) {
      values.push_back(ArrowCell(*field, row, type_.children()[values.size()].type).Read());
    }
    return values;
  }

  const arrow::Array& array_;
  std::int64_t row_;
  const Type& type_;
};

}  // namespace

Type TypeFromArrow(const arrow::DataType& type) {
  switch (type.id()) {
    case ArrowId::NA:
      return TypeId::kNull;
    case ArrowId::BOOL:
      return TypeId::kBoolean;
    case ArrowId::INT8:
      return TypeId::kTinyint;
    case ArrowId::UINT8:
    case ArrowId::INT16:
      return TypeId::kSmallint;
    case ArrowId::UINT16:
    case ArrowId::INT32:
      return TypeId::kInt;
    case ArrowId::UINT32:
    case ArrowId::INT64:
      return TypeId::kBigint;
    case ArrowId::UINT64:
      return Type::Decimal(kUnsigned64Digits, 0);
    case ArrowId::DECIMAL32:
    case ArrowId::DECIMAL64:
    case ArrowId::DECIMAL128:
    case ArrowId::DECIMAL256:
      return DecimalFromArrow(static_cast<const arrow::DecimalType&>(type));
    case ArrowId::HALF_FLOAT:
    case ArrowId::FLOAT:
      return TypeId::kFloat;
    case ArrowId::DOUBLE:
      return TypeId::kDouble;
    case ArrowId::BINARY:
    case ArrowId::LARGE_BINARY:
    case ArrowId::BINARY_VIEW:
    case ArrowId::FIXED_SIZE_BINARY:
      return TypeId::kBinary;
    case ArrowId::DATE32:
    case ArrowId::DATE64:
      return TypeId::kDate;
    case ArrowId::TIMESTAMP:
      return TypeId::kTimestamp;
    case ArrowId::DURATION:
      return TypeId::kInterval;
    case ArrowId::INTERVAL_MONTHS:
      return TypeId::kMonthInterval;
    case ArrowId::LIST:
    case ArrowId::LARGE_LIST:
    case ArrowId::LIST_VIEW:
    case ArrowId::LARGE_LIST_VIEW:
    case ArrowId::FIXED_SIZE_LIST:
      return Type::Array(TypeFromArrow(*type.field(0)->type()));
    case ArrowId::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(type);
      return Type::Map(TypeFromArrow(*map.key_type()), TypeFromArrow(*map.item_type()));
    }
    case ArrowId::STRUCT: {
      std::vector<Field> fields;
      for (const auto& field : type.fields()) {
        fields.push_back({field->name(), TypeFromArrow(*field->type())});
      }
      return Type::Struct(std::move(fields));
    }
    case ArrowId::DICTIONARY:
      return TypeFromArrow(*static_cast<const arrow::DictionaryType&>(type).value_type());
    case ArrowId::RUN_END_ENCODED:
      return TypeFromArrow(*static_cast<const arrow::RunEndEncodedType&>(type).value_type());
    case ArrowId::EXTENSION:
      return TypeFromArrow(*static_cast<const arrow::ExtensionType&>(type).storage_type());
    default:
      return TypeId::kString;
  }
}

Value ValueFromArrow(const arrow::Array& array, std::int64_t row) {
  return ArrowCell(array, row, TypeFromArrow(*array.type())).Read();
}

std::int64_t ToMicros(std::int64_t count, arrow::TimeUnit::type unit) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (unit == arrow::TimeUnit::MICRO) return count;
  if (unit == arrow::TimeUnit::NANO) return FloorDivide(count, 1000);
  const Int128 micros = Int128{count} * (unit == arrow::TimeUnit::MILLI ? 1000 : kMicrosPerSecond);
  return static_cast<std::int64_t>(std::clamp<Int128>(micros, Limits::min(), Limits::max()));
}

}  // namespace fireline
