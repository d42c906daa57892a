#include "engines/spark/variant.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include <arrow/util/base64.h>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/error.h"

namespace fireline::spark {
namespace {

std::unexpected<Error> BadVariant() {
  return SourceError("Spark sent a variant that cannot be read");
}

Result<std::string_view> BytesAt(std::string_view bytes, std::size_t offset, std::size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) return BadVariant();
  return bytes.substr(offset, size);
}

/// A little-endian number; an unsigned one may be stored in fewer bytes than its type has.
template <class Number = std::size_t>
Result<Number> NumberAt(std::string_view bytes, std::size_t offset,
                        std::size_t size = sizeof(Number)) {
  static_assert(std::endian::native == std::endian::little);
  const std::string_view stored = FIRELINE_TRY(BytesAt(bytes, offset, size));
  Number number = 0;
  std::memcpy(&number, stored.data(), size);
  return number;
}

std::string JsonString(std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  std::string json = "\"";
  for (const char c : text) {
    if (const std::size_t known = kEscaped.find(c); known != std::string_view::npos) {
      json += {'\\', kLetters[known]};
    } else if (static_cast<unsigned char>(c) < ' ') {
      json += fmt::format("\\u{:04X}", static_cast<int>(c));
    } else {
      json += c;
    }
  }
  return json + '"';
}

template <class Number>
Result<std::string> JsonInteger(std::string_view data) {
  return FormatDecimal(FIRELINE_TRY(NumberAt<Number>(data, 0)), 0);
}

template <class Number>
Result<std::string> JsonDecimal(std::string_view data) {
  const int scale = FIRELINE_TRY(NumberAt<std::uint8_t>(data, 0));
  if (scale > kMaxDecimalPrecision) return BadVariant();
  return FormatShortestDecimal(FIRELINE_TRY(NumberAt<Number>(data, 1)), scale);
}

template <class Number>
Result<std::string> JsonFloating(std::string_view data, TypeId type) {
  const Number number = FIRELINE_TRY(NumberAt<Number>(data, 0));
  const std::string text = Value::Double(number, type).ToString();
  return std::isfinite(number) ? text : JsonString(text);
}

Result<std::string> JsonUuid(std::string_view data) {
  std::string text;
  for (const char byte : FIRELINE_TRY(BytesAt(data, 0, 16))) {
    text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }
  for (const std::size_t dash : {8, 13, 18, 23}) text.insert(dash, "-");
  return JsonString(text);
}

/// The numbers are those of the encoding's table of primitive types.
Result<std::string> JsonPrimitive(unsigned type, std::string_view data) {
  switch (type) {
    case 0:
      return "null";
    case 1:
      return "true";
    case 2:
      return "false";
    case 3:
      return JsonInteger<std::int8_t>(data);
    case 4:
      return JsonInteger<std::int16_t>(data);
    case 5:
      return JsonInteger<std::int32_t>(data);
    case 6:
      return JsonInteger<std::int64_t>(data);
    case 7:
      return JsonFloating<double>(data, TypeId::kDouble);
    case 8:
      return JsonDecimal<std::int32_t>(data);
    case 9:
      return JsonDecimal<std::int64_t>(data);
    case 10:
      return JsonDecimal<Int128>(data);
    case 11:
      return JsonString(FormatDate(FIRELINE_TRY(NumberAt<std::int32_t>(data, 0))));
    case 12:
    case 13:
      return JsonString(FormatTimestamp(FIRELINE_TRY(NumberAt<std::int64_t>(data, 0))) +
                        (type == 12 ? "+00:00" : ""));
    case 14:
      return JsonFloating<float>(data, TypeId::kFloat);
    case 15:
    case 16: {
      const std::string_view bytes =
          FIRELINE_TRY(BytesAt(data, 4, FIRELINE_TRY(NumberAt(data, 0, 4))));
      return type == 15 ? JsonString(arrow::util::base64_encode(bytes)) : JsonString(bytes);
    }
    case 20:
      return JsonUuid(data);
    default:
      return BadVariant();
  }
}

class VariantPrinter {
 public:
  explicit VariantPrinter(std::string_view metadata) : metadata_(metadata) {}

  Status Print(std::string_view value, int depth) {
    constexpr int kDeepest = 1000;  // As deep as Spark's JSON parser goes.
    enum BasicType { kPrimitive, kShortString, kObject, kArray };
    if (depth > kDeepest) return BadVariant();
    const unsigned first = FIRELINE_TRY(NumberAt<std::uint8_t>(value, 0));
    const unsigned header = first >> 2;
    const std::string_view data = value.substr(1);
    const std::size_t offset_size = (header & 3) + 1;
    switch (first & 3) {
      case kPrimitive:
        json_ += FIRELINE_TRY(JsonPrimitive(header, data));
        return {};
      case kShortString:
        json_ += JsonString(FIRELINE_TRY(BytesAt(data, 0, header)));
        return {};
      case kObject:
        return PrintMembers(data, {header & 16 ? 4U : 1U, (header >> 2 & 3) + 1, offset_size},
                            depth);
      default:
        return PrintMembers(data, {header & 4 ? 4U : 1U, 0, offset_size}, depth);
    }
  }

  std::string Take() { return std::move(json_); }

 private:
  /// In bytes. An array is laid out as an object whose keys take no room.
  struct Widths {
    std::size_t count;
    std::size_t key;
    std::size_t offset;
  };

  Status PrintMembers(std::string_view data, Widths widths, int depth) {
    const bool keyed = widths.key != 0;
    const std::size_t count = FIRELINE_TRY(NumberAt(data, 0, widths.count));
    const std::size_t offsets = widths.count + count * widths.key;
    const std::size_t values = offsets + (count + 1) * widths.offset;
    json_ += keyed ? '{' : '[';
    for (std::size_t member = 0; member < count; ++member) {
      if (member > 0) json_ += ',';
      if (keyed) {
        const std::size_t key =
            FIRELINE_TRY(NumberAt(data, widths.count + member * widths.key, widths.key));
        json_ += JsonString(FIRELINE_TRY(KeyName(key))) + ':';
      }
      const std::size_t start =
          values + FIRELINE_TRY(NumberAt(data, offsets + member * widths.offset, widths.offset));
      if (start > data.size()) return BadVariant();
      FIRELINE_TRY(Print(data.substr(start), depth + 1));
    }
    json_ += keyed ? '}' : ']';
    return {};
  }

  /// The metadata is a header, a count, the offsets of the names, and the names.
  [[nodiscard]] Result<std::string_view> KeyName(std::size_t key) const {
    const std::size_t width = (FIRELINE_TRY(NumberAt(metadata_, 0, 1)) >> 6) + 1;
    const auto number = [&](std::size_t index) {
      return NumberAt(metadata_, 1 + index * width, width);
    };
    const std::size_t count = FIRELINE_TRY(number(0));
    if (key >= count) return BadVariant();
    const std::size_t start = FIRELINE_TRY(number(key + 1));
    const std::size_t end = FIRELINE_TRY(number(key + 2));
    return BytesAt(metadata_, 1 + (count + 2) * width + start, end - start);
  }

  std::string_view metadata_;
  std::string json_;
};

}  // namespace

Result<std::string> VariantToJson(std::string_view value, std::string_view metadata) {
  VariantPrinter printer(metadata);
  FIRELINE_TRY(printer.Print(value, 0));
  return printer.Take();
}

std::string FormatShortestDecimal(Int128 unscaled, int scale) {
  for (; scale > 0 && unscaled % 10 == 0; --scale) unscaled /= 10;
  return FormatDecimal(unscaled, scale);
}

}  // namespace fireline::spark
