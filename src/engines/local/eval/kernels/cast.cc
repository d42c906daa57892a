#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/text.h"
#include "core/text_to_value.h"
#include "engines/local/eval/evaluator.h"
#include "engines/local/eval/kernels/numbers.h"
#include "engines/local/eval/kernels/per_row.h"

namespace fireline {
namespace {

using std::int64_t;

/// What an integer that does not fit becomes: `cast` keeps its low bits, `try_cast` gives null.
enum class Overflow { kWrap, kNull };

/// With ANSI off Spark uses Java's `BigDecimal.toString`, which gives tiny numbers an exponent.
std::string DecimalToText(Int128 unscaled, int scale) {
  const int fraction_digits = CountDigits(unscaled) - 1;
  const int exponent = fraction_digits - scale;
  if (exponent >= -6) return FormatDecimal(unscaled, scale);
  return FormatDecimal(unscaled, fraction_digits) + "E" + std::to_string(exponent);
}

/// One cast of one flat column.
class Caster {
 public:
  Caster(const Column& source, const Type& to, Overflow overflow)
      : source_(source), from_(source.type), to_(to), overflow_(overflow) {}

  [[nodiscard]] Column Run() const {
    if (from_ == to_) return source_;
    if (from_.id() == TypeId::kNull) return Column::Nulls(to_, source_.rows);
    if (to_.IsNested()) return ToNested();
    if (StorageOf(to_) == Storage::kText) return ToText();
    switch (from_.id()) {
      case TypeId::kString:
        return FromText();
      case TypeId::kBoolean:
        return FromBoolean();
      case TypeId::kDecimal:
        return FromDecimal();
      case TypeId::kFloat:
      case TypeId::kDouble:
        return FromFloating();
      case TypeId::kDate:
        return FromDate();
      case TypeId::kTimestamp:
        return FromTimestamp();
      default:
        return FromInteger();
    }
  }

 private:
  template <class Function>
  [[nodiscard]] Column Map(const Function& function) const {
    const std::array args = {&source_};
    return *MapRows({to_, source_.rows, args}, function);
  }

  /// For a cast that leaves the stored values as they are.
  [[nodiscard]] Column Relabelled() const {
    Column column = source_;
    column.type = to_;
    return column;
  }

  [[nodiscard]] std::optional<int64_t> Narrowed(Int128 value) const {
    return overflow_ == Overflow::kWrap ? width_.Wrap(value) : width_.Fit(value);
  }

  [[nodiscard]] std::optional<Int128> Rescaled(Int128 unscaled, int scale) const {
    return WithinPrecision(Rescale(unscaled, scale, to_.scale()), to_.precision());
  }

  [[nodiscard]] Column ToNested() const {
    Column column = Relabelled();
    for (std::size_t i = 0; i < column.children.size(); ++i) {
      column.children[i] = Caster(source_.children[i], to_.children()[i].type, overflow_).Run();
    }
    return column;
  }

  [[nodiscard]] Column ToText() const {
    if (StorageOf(from_) == Storage::kText) return Relabelled();
    if (from_.IsIntegral()) return Map([](int64_t value) { return std::to_string(value); });
    if (from_.id() == TypeId::kDecimal) {
      return Map([this](Int128 value) { return DecimalToText(value, from_.scale()); });
    }
    Column column = Column::Allocate(to_, source_.rows);
    column.valid = source_.valid;
    per_row::Writer<std::string_view> writer(column);
    for (std::size_t row = 0; row < column.rows; ++row) writer.Set(row, source_.At(row).ToString());
    return column;
  }

  [[nodiscard]] Column FromText() const {
    switch (to_.id()) {
      case TypeId::kBoolean:
        return Map(&TextToBoolean);
      case TypeId::kFloat:
        return Map(&TextToFloat);
      case TypeId::kDouble:
        return Map(&TextToDouble);
      case TypeId::kDate:
        return Map(&ParseDate);
      case TypeId::kTimestamp:
        return Map(&ParseTimestamp);
      case TypeId::kDecimal:
        return Map([this](std::string_view text) {
          return WithinPrecision(ParseDecimal(TrimBlanks(text), to_.scale()), to_.precision());
        });
      default:
        return Map([this](std::string_view text) {
          const std::optional<int64_t> value = TextToInteger(text, overflow_ == Overflow::kWrap);
          return value ? width_.Fit(*value) : std::nullopt;
        });
    }
  }

  [[nodiscard]] Column FromBoolean() const {
    if (to_.IsFloating()) return Map([](bool value) { return value ? 1.0 : 0.0; });
    if (to_.id() == TypeId::kDecimal) return Map([this](bool value) { return Rescaled(value, 0); });
    return Map([](bool value) { return static_cast<int64_t>(value); });
  }

  [[nodiscard]] Column FromInteger() const {
    switch (to_.id()) {
      case TypeId::kBoolean:
        return Map([](int64_t value) { return value != 0; });
      case TypeId::kFloat:
        return Map([](int64_t value) -> double { return static_cast<float>(value); });
      case TypeId::kDouble:
        return Map([](int64_t value) { return static_cast<double>(value); });
      case TypeId::kDecimal:
        return Map([this](int64_t value) { return Rescaled(value, 0); });
      case TypeId::kTimestamp:
        return Map([](int64_t seconds) {
          return static_cast<int64_t>(
              std::clamp<Int128>(Int128{seconds} * kMicrosPerSecond, INT64_MIN, INT64_MAX));
        });
      default:
        if (to_.id() > from_.id()) return Relabelled();
        return Map([this](int64_t value) { return Narrowed(value); });
    }
  }

  [[nodiscard]] Column FromDecimal() const {
    const int scale = from_.scale();
    switch (to_.id()) {
      case TypeId::kBoolean:
        return Map([](Int128 value) { return value != 0; });
      case TypeId::kFloat:
      case TypeId::kDouble:
        return Map([&](Int128 value) { return NarrowTo(to_.id(), DecimalToDouble(value, scale)); });
      case TypeId::kDecimal:
        if (scale == to_.scale() && to_.precision() >= from_.precision()) return Relabelled();
        return Map([&](Int128 value) { return Rescaled(value, scale); });
      case TypeId::kTimestamp:
        return Map([&](Int128 seconds) {
          const auto micros =
              scale > 6 ? seconds / PowerOfTen(scale - 6) : Rescale(seconds, scale, 6);
          return micros ? Narrowed(*micros) : std::nullopt;
        });
      default:
        return Map([&](Int128 value) { return Narrowed(value / PowerOfTen(scale)); });
    }
  }

  [[nodiscard]] Column FromFloating() const {
    switch (to_.id()) {
      case TypeId::kBoolean:
        return Map([](double value) { return value != 0; });
      case TypeId::kFloat:
        return Map([](double value) { return NarrowTo(TypeId::kFloat, value); });
      case TypeId::kDouble:
        return Relabelled();
      case TypeId::kDecimal:
        return Map([this](double value) {
          std::array<char, 32> digits{};
          char* end =
              std::to_chars(digits.begin(), digits.end(), value, std::chars_format::scientific).ptr;
          return WithinPrecision(ParseDecimal({digits.begin(), end}, to_.scale()), to_.precision());
        });
      case TypeId::kTimestamp:
        return Map([](double seconds) -> std::optional<int64_t> {
          if (!std::isfinite(seconds)) return std::nullopt;
          return SaturateToLong(seconds * kMicrosPerSecond);
        });
      default:
        return Map([this](double value) { return Truncated(value); });
    }
  }

  /// Java clamps to a long or an int, and reaches the narrower types by way of int.
  [[nodiscard]] std::optional<int64_t> Truncated(double value) const {
    const int64_t whole = SaturateToLong(value);
    if (overflow_ == Overflow::kNull)
      return std::abs(value) <= 0x1p63 ? width_.Fit(whole) : std::nullopt;
    return width_.Bits() == 64 ? whole
                               : width_.Wrap(std::clamp<int64_t>(whole, INT32_MIN, INT32_MAX));
  }

  [[nodiscard]] Column FromDate() const {
    if (to_.id() != TypeId::kTimestamp) return Column::Nulls(to_, source_.rows);
    return Map([this](int64_t days) { return width_.Fit(Int128{days} * kMicrosPerDay); });
  }

  [[nodiscard]] Column FromTimestamp() const {
    if (to_.id() == TypeId::kBoolean) return FromInteger();
    if (to_.id() == TypeId::kDate)
      return Map([](int64_t micros) { return FloorDivide(micros, kMicrosPerDay); });
    if (to_.IsIntegral()) {
      return Map(
          [this](int64_t micros) { return width_.Fit(FloorDivide(micros, kMicrosPerSecond)); });
    }
    const Type real = TypeId::kDouble;
    const Column seconds = Caster(source_, real, overflow_).Map([](int64_t micros) {
      return static_cast<double>(micros) / kMicrosPerSecond;
    });
    return Caster(seconds, to_, overflow_).Run();
  }

  const Column& source_;
  const Type& from_;
  const Type& to_;
  Overflow overflow_;
  IntegerWidth width_{to_};
};

}  // namespace

Column CastColumn(const Column& column, const Type& type) {
  if (column.type == type) return column;
  return Caster(column.Flat(), type, Overflow::kWrap).Run();
}

void AddCastKernels(KernelTable& table) {
  table.Add("cast", [](const KernelInput& input) { return CastColumn(input[0], input.type); });
  table.Add("try_cast", [](const KernelInput& input) {
    return Caster(input[0], input.type, Overflow::kNull).Run();
  });
}

}  // namespace fireline
