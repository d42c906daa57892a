#include "cells/json_datum.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <numeric>

#include <fmt/format.h>

#include "core/floating.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline {
namespace {

void SortMembers(JsonDatum& object) {
  if (std::ranges::adjacent_find(object.keys, std::greater_equal()) == object.keys.end()) return;
  std::vector<std::size_t> order(object.keys.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) -> auto& { return object.keys[i]; });
  JsonDatum sorted{JsonDatum::Kind::kObject};
  for (const std::size_t i : order) {
    if (!sorted.keys.empty() && sorted.keys.back() == object.keys[i]) continue;
    sorted.keys.push_back(std::move(object.keys[i]));
    sorted.items.push_back(std::move(object.items[i]));
  }
  object = std::move(sorted);
}

/// Each method builds its value only if it is given a place for it.
class JsonCellReader {
 public:
  explicit JsonCellReader(std::string_view text) : rest_(text) {}

  bool ReadAll(JsonDatum* out) { return ReadValue(out, 0) && rest_.empty(); }

 private:
  using enum JsonDatum::Kind;

  bool Take(std::string_view expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }

  bool TakeDigits() {
    const std::size_t count = std::ranges::find_if_not(rest_, IsDigit) - rest_.begin();
    rest_.remove_prefix(count);
    return count > 0;
  }

  void SkipBlanks() {
    while (Take(" ") || Take("\n") || Take("\t") || Take("\r")) {
    }
  }

  bool ReadValue(JsonDatum* out, int depth) {
    SkipBlanks();
    const bool is_read = Take("{")   ? ReadContainer(kObject, out, depth + 1)
                         : Take("[") ? ReadContainer(kArray, out, depth + 1)
                                     : ReadScalar(out);
    SkipBlanks();
    return is_read;
  }

  bool ReadContainer(JsonDatum::Kind kind, JsonDatum* out, int depth) {
    if (depth > kMaxJsonCellDepth) return false;
    if (out != nullptr) out->kind = kind;
    const std::string_view closer = kind == kObject ? "}" : "]";
    SkipBlanks();
    if (Take(closer)) return true;
    do {
      if (kind == kObject && !ReadKey(out != nullptr ? &out->keys.emplace_back() : nullptr)) {
        return false;
      }
      if (!ReadValue(out != nullptr ? &out->items.emplace_back() : nullptr, depth)) return false;
    } while (Take(","));
    if (out != nullptr) SortMembers(*out);
    return Take(closer);
  }

  bool ReadKey(std::string* out) {
    SkipBlanks();
    if (!Take("\"") || !ReadString(out)) return false;
    SkipBlanks();
    return Take(":");
  }

  bool ReadScalar(JsonDatum* out) {
    const auto found = [out](JsonDatum::Kind kind, double number = 0) {
      if (out != nullptr) *out = {kind, number};
      return true;
    };
    if (Take("\"")) return found(kString) && ReadString(out != nullptr ? &out->text : nullptr);
    if (Take("null")) return found(kNull);
    if (Take("true")) return found(kBoolean, 1);
    if (Take("false")) return found(kBoolean, 0);
    if (Take("NaN")) return found(kNumber, NAN);
    if (Take("Infinity")) return found(kNumber, HUGE_VAL);
    if (Take("-Infinity")) return found(kNumber, -HUGE_VAL);
    return ReadNumber(out);
  }

  bool ReadNumber(JsonDatum* out) {
    const char* start = rest_.data();
    Take("-");
    if (!Take("0") && !TakeDigits()) return false;
    const char* end_of_whole = rest_.data();
    if (Take(".") && !TakeDigits()) return false;
    if (Take("e") || Take("E")) {
      if (!Take("+")) Take("-");
      if (!TakeDigits()) return false;
    }
    if (out == nullptr) return true;
    std::string digits(start, rest_.data());
    // Unlike from_chars, this rounds what is out of range to zero or infinity.
    *out = {kNumber, std::strtod(digits.c_str(), nullptr)};
    if (rest_.data() == end_of_whole) out->text = std::move(digits);
    return true;
  }

  /// From after the opening quote.
  bool ReadString(std::string* out) {
    const auto is_plain = [](unsigned char c) { return c >= ' ' && c != '"' && c != '\\'; };
    while (true) {
      const std::size_t plain = std::ranges::find_if_not(rest_, is_plain) - rest_.begin();
      if (out != nullptr) out->append(rest_.substr(0, plain));
      rest_.remove_prefix(plain);
      if (Take("\"")) return true;
      const std::optional<char32_t> escaped = TakeEscape();
      if (!escaped) return false;
      if (out != nullptr) AppendEscaped(*escaped, *out);
    }
  }

  std::optional<char32_t> TakeEscape() {
    if (const std::optional<char32_t> first = PeekUnit()) {
      rest_.remove_prefix(6);
      const char32_t second = PeekUnit().value_or(0);
      if ((*first & 0xFC00) != 0xD800 || (second & 0xFC00) != 0xDC00) return first;
      rest_.remove_prefix(6);
      return 0x10000 + ((*first & 0x3FF) << 10) + (second & 0x3FF);
    }
    if (!Take("\\") || rest_.empty()) return std::nullopt;
    const std::size_t which = std::string_view(R"("\/bfnrt)").find(rest_[0]);
    if (which == std::string_view::npos) return std::nullopt;
    rest_.remove_prefix(1);
    return "\"\\/\b\f\n\r\t"[which];
  }

  /// The number of a `\uXXXX` that comes next.
  [[nodiscard]] std::optional<char32_t> PeekUnit() const {
    if (rest_.size() < 6 || !rest_.starts_with("\\u")) return std::nullopt;
    std::uint32_t unit = 0;
    const char* end = rest_.data() + 6;
    if (std::from_chars(rest_.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
    return unit;
  }

  static void AppendEscaped(char32_t code, std::string& out) {
    if (code < 0xD800 || code > 0xDFFF) return AppendUtf8(code, out);
    out += {'\xED', static_cast<char>(0x80 | ((code >> 6) & 0x3F)),
            static_cast<char>(0x80 | (code & 0x3F))};
  }

  std::string_view rest_;
};

std::weak_ordering CompareJsonNumbers(const JsonDatum& left, const JsonDatum& right) {
  const std::weak_ordering rounded = CompareDoubles(left.number, right.number);
  if (rounded != 0 || !(std::abs(left.number) >= 0x1p53)) return rounded;
  // Integers this large may round to one double.
  const auto magnitude = [](const JsonDatum& value) {
    const bool is_exact = value.IsWrittenAsInteger();
    std::string digits = is_exact ? value.text : fmt::format("{:.0f}", value.number);
    const std::size_t length = is_exact || std::isfinite(value.number) ? digits.size() : SIZE_MAX;
    return std::pair(length, std::move(digits));
  };
  return left.number > 0 ? magnitude(left) <=> magnitude(right)
                         : magnitude(right) <=> magnitude(left);
}

}  // namespace

bool JsonDatum::IsWhole() const {
  return IsWrittenAsInteger() || (Is(Kind::kNumber) && std::fmod(number, 1) == 0);
}

const JsonDatum* JsonDatum::Find(std::string_view key) const {
  const auto found = std::ranges::lower_bound(keys, key, std::less<std::string_view>());
  return found != keys.end() && *found == key ? &items[found - keys.begin()] : nullptr;
}

bool IsJson(std::string_view text) { return JsonCellReader(text).ReadAll(nullptr); }

std::optional<JsonDatum> ParseJsonDatum(std::string_view text) {
  JsonDatum value;
  if (!JsonCellReader(text).ReadAll(&value)) return std::nullopt;
  return value;
}

std::string QuoteJson(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted +=
        static_cast<unsigned char>(c) < ' ' ? fmt::format("\\u{:04x}", c + 0) : std::string{c};
  }
  return quoted + '"';
}

std::weak_ordering CompareJson(const JsonDatum& left, const JsonDatum& right) {
  if (left.kind != right.kind) return left.kind <=> right.kind;
  if (left.Is(JsonDatum::Kind::kString)) return left.text <=> right.text;
  if (left.keys != right.keys) return left.keys <=> right.keys;
  if (left.items.empty() && right.items.empty()) return CompareJsonNumbers(left, right);
  return std::lexicographical_compare_three_way(
      left.items.begin(), left.items.end(), right.items.begin(), right.items.end(), CompareJson);
}

}  // namespace fireline
