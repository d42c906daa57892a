#include "engines/trino/cells.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include <arrow/util/base64.h>
#include <fmt/format.h>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/from_chars.h"
#include "core/text_cursor.h"

namespace fireline::trino {
namespace {

/// The text before the first separator, which is taken off with it.
std::string_view TakeUntil(char separator, std::string_view& text) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

/// `+05:30`, `UTC`, `Europe/Paris` or `CET`. Of an hour that the clocks repeat, Trino does not say
/// which it means; this takes the first.
std::optional<std::int64_t> OffsetOfZone(std::string_view zone, std::int64_t local) {
  TextCursor cursor(zone);
  const std::optional<std::int64_t> offset = cursor.TakeUtcOffset();
  if (offset && cursor.AtEnd()) return offset;
  try {
    const std::chrono::local_seconds time{
        std::chrono::seconds{FloorDivide(local, kMicrosPerSecond)}};
    return std::chrono::locate_zone(zone)->get_info(time).first.offset.count() * kMicrosPerSecond;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

/// `2024-02-29 12:30:00.25`, and perhaps a space and a zone.
std::optional<std::int64_t> ReadTimestamp(std::string_view text) {
  const std::size_t space = text.find(' ', text.find(':'));
  const std::optional<std::int64_t> local = ParseTimestamp(text.substr(0, space));
  if (!local || space == text.npos) return local;
  const std::optional<std::int64_t> offset = OffsetOfZone(text.substr(space + 1), *local);
  std::int64_t instant = 0;
  if (!offset || __builtin_sub_overflow(*local, *offset, &instant)) return std::nullopt;
  return instant;
}

/// `-2 03:04:05.678`
std::optional<std::int64_t> ReadDayInterval(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const auto days = NumberFromChars<std::int64_t>(TakeUntil(' ', text));
  const auto time = ParseTimestamp(fmt::format("1970-01-01 {}", text));
  if (!days || !time) return std::nullopt;
  const Int128 micros = (Int128{*days} * kMicrosPerDay) + *time;
  if (micros != static_cast<std::int64_t>(micros)) return std::nullopt;
  return static_cast<std::int64_t>(negative ? -micros : micros);
}

/// `-1-11`
std::optional<std::int64_t> ReadMonthInterval(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const auto years = NumberFromChars<int>(TakeUntil('-', text));
  const auto months = NumberFromChars<int>(text);
  if (!years || !months) return std::nullopt;
  return (negative ? -1 : 1) * ((std::int64_t{*years} * 12) + *months);
}

/// Base64, but as a map's key some versions send `00 ff 61`, which Base64 never looks like.
std::optional<std::string> ReadBinary(std::string_view text) {
  if (text.size() != 2 && !text.contains(' ')) {
    arrow::Result<std::string> decoded = arrow::util::base64_decode(text);
    return decoded.ok() ? std::optional(decoded.MoveValueUnsafe()) : std::nullopt;
  }
  std::string bytes;
  for (; !text.empty(); text = TrimBlanks(text.substr(2))) {
    const auto byte = NumberFromChars<unsigned char>(text.substr(0, 2), 16);
    if (!byte || text.size() < 2) return std::nullopt;
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

/// Any value can come as text: a map's keys always do, and so do NaN and the infinities.
std::optional<Value> ReadText(std::string_view text, const Type& type) {
  const auto integer = [&](std::int64_t number) { return Value::Integer(number, type); };
  const auto floating = [&](double number) { return Value::Double(number, type); };
  switch (type.id()) {
    case TypeId::kString:
      return Value::String(std::string(text));
    case TypeId::kBinary:
      return ReadBinary(text).transform(
          [&](std::string bytes) { return Value::String(std::move(bytes), type); });
    case TypeId::kBoolean:
      return ParseFlag(text).transform(Value::Boolean);
    case TypeId::kDecimal:
      return ParseDecimal(text, type.scale()).transform([&](Int128 unscaled) {
        return Value::Decimal(unscaled, type);
      });
    case TypeId::kFloat:
      return NumberFromChars<float>(text).transform(floating);
    case TypeId::kDouble:
      return NumberFromChars<double>(text).transform(floating);
    case TypeId::kDate:
      return ParseDate(text).transform(integer);
    case TypeId::kTimestamp:
      return ReadTimestamp(text).transform(integer);
    case TypeId::kInterval:
      return ReadDayInterval(text).transform(integer);
    case TypeId::kMonthInterval:
      return ReadMonthInterval(text).transform(integer);
    default:
      return type.IsIntegral() ? NumberFromChars<std::int64_t>(text).transform(integer)
                               : std::nullopt;
  }
}

bool Append(std::optional<Value> item, std::vector<Value>& items) {
  if (!item) return false;
  items.push_back(*std::move(item));
  return true;
}

/// An array's elements, or a row's fields.
std::optional<Value> ReadList(simdjson::dom::array list, const Type& type) {
  const bool is_row = type.id() == TypeId::kStruct;
  if (is_row ? list.size() != type.children().size() : type.id() != TypeId::kArray) return {};
  std::vector<Value> items;
  items.reserve(list.size());
  for (const simdjson::dom::element item : list) {
    if (!Append(ReadCell(item, type.children()[is_row ? items.size() : 0].type), items)) return {};
  }
  return Value::Nested(std::move(items), type);
}

std::optional<Value> ReadMap(simdjson::dom::object entries, const Type& type) {
  if (type.id() != TypeId::kMap) return std::nullopt;
  std::vector<Value> items;
  items.reserve(2 * entries.size());
  for (const auto [key, value] : entries) {
    if (!Append(ReadText(key, type.children()[0].type), items)) return std::nullopt;
    if (!Append(ReadCell(value, type.children()[1].type), items)) return std::nullopt;
  }
  return Value::Nested(std::move(items), type);
}

}  // namespace

std::optional<Value> ReadCell(simdjson::dom::element cell, const Type& type) {
  if (cell.is_null()) return Value::Null(type);
  if (cell.is_string()) return ReadText(cell.get_string().value_unsafe(), type);
  if (type.id() == TypeId::kString) return Value::String(simdjson::minify(cell));
  if (cell.is_array()) return ReadList(cell.get_array().value_unsafe(), type);
  if (cell.is_object()) return ReadMap(cell.get_object().value_unsafe(), type);
  if (cell.is_bool() && type.id() == TypeId::kBoolean) {
    return Value::Boolean(cell.get_bool().value_unsafe());
  }
  if (cell.is_int64() && type.IsIntegral()) {
    return Value::Integer(cell.get_int64().value_unsafe(), type);
  }
  if (!cell.is_number() || !type.IsFloating()) return std::nullopt;
  const double number = cell.get_double().value_unsafe();
  // A real goes back through its digits: rounding twice, to double and then float, can miss it.
  if (type.id() == TypeId::kFloat) return ReadText(fmt::to_string(number), type);
  return Value::Double(number);
}

}  // namespace fireline::trino
