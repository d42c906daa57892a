#include "report/rows/cell_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/compile.h>

#include "core/calendar.h"
#include "core/floating.h"
#include "core/text.h"
#include "report/json_writer.h"

namespace fireline {
namespace {

/// The shortest digits that read back, as Python prints them: `100.0`, `1e+16`, `1e-05`.
void AppendFinite(double number, std::string& out) {
  std::array<char, 32> buffer{};
  const std::string_view text(buffer.data(),
                              fmt::format_to(buffer.data(), FMT_COMPILE("{}"), number));
  out += text;
  if (!text.contains('.') && !text.contains('e')) out += ".0";
}

/// A fraction has six digits or none.
void AppendTimestamp(std::int64_t micros, std::string& out) {
  const std::string text = FormatTimestamp(micros);
  out += text;
  if (const std::size_t point = text.find('.'); point != std::string::npos) {
    out.append(point + 7 - text.size(), '0');
  }
}

void AppendHexadecimal(std::string_view bytes, std::string& out) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  for (const unsigned char byte : bytes) out += {kDigits[byte >> 4], kDigits[byte & 15]};
}

bool IsBareInJson(const Value& value) {
  const Type& type = value.type();
  if (type.IsFloating()) return std::isfinite(value.floating());
  return type.IsIntegral() || type.id() == TypeId::kBoolean;
}

std::vector<std::string> DistinctKeys(std::span<const Field> fields) {
  std::set<std::string> taken;
  for (const Field& field : fields) taken.insert(field.name);
  std::set<std::string> seen;
  std::vector<std::string> keys;
  for (const Field& field : fields) {
    std::string name = field.name;
    if (!seen.insert(name).second) {
      for (int n = 1; !taken.insert(name).second; ++n) name = fmt::format("{}_{}", field.name, n);
    }
    keys.push_back(fmt::format("{}{}: ", keys.empty() ? "" : ", ", JsonString(name)));
  }
  return keys;
}

}  // namespace

void AppendScalar(const Value& value, std::string& out) {
  const TypeId id = value.type().id();
  if (id == TypeId::kString) {
    out += value.string();
  } else if (value.type().IsIntegral()) {
    const fmt::format_int digits(value.integer());
    out.append(digits.data(), digits.size());
  } else if (value.type().IsFloating() && std::isfinite(value.floating())) {
    const double number = value.floating();
    AppendFinite(id == TypeId::kFloat ? WidenByDigits(static_cast<float>(number)) : number, out);
  } else if (id == TypeId::kTimestamp) {
    AppendTimestamp(value.integer(), out);
  } else if (id == TypeId::kBinary) {
    AppendHexadecimal(value.string(), out);
  } else {
    out += value.ToString();
  }
}

void AppendJsonString(std::string_view text, std::string& out) {
  bool needs_escapes = false;
  bool is_ascii = true;
  for (const unsigned char c : text) {
    needs_escapes |= c < ' ' || c == '"' || c == '\\';
    is_ascii &= c < 0x80;
  }
  if (needs_escapes || (!is_ascii && ValidUtf8Prefix(text) < text.size())) {
    out += JsonString(text);
    return;
  }
  out += '"';
  out += text;
  out += '"';
}

JsonEncoder::JsonEncoder(const Type& type) : id_(type.id()) {
  for (const Field& field : type.children()) children_.emplace_back(field.type);
  if (id_ == TypeId::kStruct) keys_ = DistinctKeys(type.children());
}

void JsonEncoder::Append(const Value& value, std::string& out) const {
  if (value.is_null()) {
    out += "null";
  } else if (id_ == TypeId::kArray) {
    AppendArray(value.items(), out);
  } else if (id_ == TypeId::kStruct) {
    AppendObject(value.items(), out);
  } else if (id_ == TypeId::kMap) {
    AppendMap(value.items(), out);
  } else if (id_ == TypeId::kString) {
    AppendJsonString(value.string(), out);
  } else if (IsBareInJson(value)) {
    AppendScalar(value, out);
  } else {
    out += '"';
    AppendScalar(value, out);
    out += '"';
  }
}

void JsonEncoder::AppendObject(std::span<const Value> fields, std::string& out) const {
  out += '{';
  for (std::size_t i = 0; i < fields.size(); ++i) {
    out += keys_[i];
    children_[i].Append(fields[i], out);
  }
  out += '}';
}

void JsonEncoder::AppendArray(std::span<const Value> items, std::string& out) const {
  out += '[';
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) out += ", ";
    children_[id_ == TypeId::kStruct ? i : 0].Append(items[i], out);
  }
  out += ']';
}

void JsonEncoder::AppendMap(std::span<const Value> entries, std::string& out) const {
  out += '{';
  for (std::size_t i = 0; i < entries.size(); i += 2) {
    if (i > 0) out += ", ";
    std::string key;
    children_[0].AppendText(entries[i], key);
    AppendJsonString(key, out);
    out += ": ";
    children_[1].Append(entries[i + 1], out);
  }
  out += '}';
}

void JsonEncoder::AppendText(const Value& value, std::string& out) const {
  if (value.is_null()) return;
  if (value.type().IsNested()) {
    Append(value, out);
  } else {
    AppendScalar(value, out);
  }
}

}  // namespace fireline
