#include "engines/local/text/cells/conversion.h"

#include <array>
#include <charconv>

#include "engines/local/text/cells/spelt_number.h"

// A quick parser takes the common spellings of one type in a single pass over the cell. It writes
// the value and returns the traits that `CellParser::Classify` would, or returns 0 to leave the
// cell to `CellParser`. conversion_test.cc holds the two to the same answers.

namespace fireline::text {
namespace {

Traits TraitsOf(const ShortNumber& number) {
  Traits traits = trait::kValue;
  if (number.starts_with_zero && number.whole_digits > 1) traits |= trait::kLeadingZero;
  if (number.mark == 0 && number.whole_digits > trait::kDigitsOfDouble)
    traits |= trait::kLongInteger;
  if (number.mark == 0) return traits | trait::kPointNumber | trait::kCommaNumber;
  traits |= number.mark == '.' ? trait::kPointNumber | trait::kPointFraction
                               : trait::kCommaNumber | trait::kCommaFraction;
  if (number.fraction_digits == 3 && number.whole_digits <= 3 && !number.starts_with_zero) {
    traits |= trait::kPointNumber | trait::kCommaNumber | trait::kDoubtfulNumber;
  }
  return traits;
}

struct NoQuickParser {
  Traits operator()(std::string_view /*text*/, auto& /*value*/) const { return 0; }
};

struct QuickBigint {
  Traits operator()(std::string_view text, std::int64_t& value) const {
    const std::optional<ShortNumber> number = ScanShortNumber(text);
    if (!number || number->mark != 0) return 0;
    value = number->negative ? -number->digits : number->digits;
    return TraitsOf(*number);
  }
};

struct QuickDouble {
  char decimal;

  Traits operator()(std::string_view text, double& value) const {
    static constexpr std::array<double, ShortNumber::kMaxDigits> kPowers = {
        1e0, 1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
        1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};
    const std::optional<ShortNumber> number = ScanShortNumber(text);
    if (!number || (number->mark != 0 && number->mark != decimal)) return 0;
    if (number->digits <= std::int64_t{1} << 53) {
      // Both operands are exact, so the one rounding gives the nearest double.
      const double magnitude =
          static_cast<double>(number->digits) / kPowers[number->fraction_digits];
      value = number->negative ? -magnitude : magnitude;
    } else if (number->mark != ',') {
      std::from_chars(text.data(), text.data() + text.size(), value);
    } else {
      return 0;
    }
    return TraitsOf(*number);
  }
};

struct QuickTime {
  const Reading& reading;

  Traits operator()(std::string_view text, std::int64_t& value) const {
    const std::optional<SpeltTime> time = ScanSpeltTime(text);
    const std::optional<std::int64_t> converted = time ? ValueOf(*time, reading) : std::nullopt;
    if (!converted) return 0;
    value = *converted;
    return trait::kValue | text::TraitsOf(*time);
  }
};

template <class T, class QuickParser>
Column ConvertWith(QuickParser quick, std::span<const Cell> cells, const CellParser& parser,
                   const Reading& reading, std::span<Traits> traits) {
  Column column = Column::Allocate(reading.type, cells.size());
  const std::span<T> values = column.MutableValues<T>();
  const CellRules& rules = parser.rules();
  const bool takes_json_strings = reading.type.IsTemporal() || parser.is_pinned();
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const Cell& cell = cells[row];
    const bool is_json_string = cell.kind() == Cell::kString;
    if (!cell.text().empty() && (takes_json_strings || !is_json_string) &&
        !rules.IsNullWord(cell.text())) {
      if (const Traits found = quick(cell.text(), values[row]); found != 0) {
        traits[row] = is_json_string ? found | trait::kJsonString : found;
        continue;
      }
    }
    traits[row] = parser.Classify(cell);
    const std::optional<T> value = parser.Convert<T>(cell, traits[row], reading);
    values[row] = value.value_or(T{});
    if (value) continue;
    if (!column.valid) column.AllocateValid();
    column.valid[row] = 0;
  }
  return column;
}

}  // namespace

void ClassifyCells(std::span<const Cell> cells, const CellParser& parser,
                   std::span<Traits> traits) {
  for (std::size_t row = 0; row < cells.size(); ++row) traits[row] = parser.Classify(cells[row]);
}

Column ConvertCells(std::span<const Cell> cells, const CellParser& parser, const Reading& reading,
                    std::span<Traits> traits) {
  const auto convert = [&]<class T>(T /*storage*/, auto quick) {
    return ConvertWith<T>(quick, cells, parser, reading, traits);
  };
  const Type& type = reading.type;
  if (type.IsTemporal() && !parser.rules().date_pattern())
    return convert(std::int64_t{}, QuickTime{reading});
  if (!parser.rules().dates_look_like_numbers()) {
    if (type.id() == TypeId::kBigint) return convert(std::int64_t{}, QuickBigint{});
    if (type.id() == TypeId::kDouble) {
      return convert(double{}, QuickDouble{reading.decimal_comma ? ',' : '.'});
    }
  }
  if (type.id() == TypeId::kBoolean) return convert(std::uint8_t{}, NoQuickParser{});
  if (type.id() == TypeId::kDecimal) return convert(Int128{}, NoQuickParser{});
  if (type.IsFloating()) return convert(double{}, NoQuickParser{});
  return convert(std::int64_t{}, NoQuickParser{});
}

Column CellsAsText(std::span<const Cell> cells, std::span<const Traits> traits,
                   const Reading& reading, const Type& type) {
  const Traits present = trait::kValue | (reading.keeps_quoted_nulls ? trait::kQuotedNull : 0);
  Column column = Column::Allocate(type, cells.size());
  const std::span<std::string_view> values = column.MutableValues<std::string_view>();
  for (std::size_t row = 0; row < cells.size(); ++row) {
    values[row] = cells[row].text();
    if ((traits[row] & present) != 0) continue;
    values[row] = "";
    if (!column.valid) column.AllocateValid();
    column.valid[row] = 0;
  }
  return column;
}

}  // namespace fireline::text
