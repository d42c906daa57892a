#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fireline::text {

/// One value of a text file, not yet converted.
class Cell {
 public:
  enum Kind : std::uint8_t {
    kMissing,  ///< An empty CSV cell, a JSON null, or no cell at all.
    kBare,     ///< A CSV cell without quotes, or a JSON number or boolean.
    kQuoted,   ///< A CSV cell in quotes.
    kString,   ///< A JSON string.
    kObject,   ///< The source text of a JSON object.
    kArray,    ///< The source text of a JSON array.
  };

  Cell() = default;
  Cell(Kind kind, std::string_view text)
      : data_(text.data()), size_(static_cast<std::uint32_t>(text.size())), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  /// Without quotes and escapes.
  [[nodiscard]] std::string_view text() const { return {data_, size_}; }

 private:
  const char* data_ = "";
  std::uint32_t size_ = 0;
  Kind kind_ = kMissing;
};

/// A column's cells for a batch of rows.
struct NamedCells {
  std::string name;
  std::vector<Cell> cells;
};

/// A line of one of a table's files.
struct Place {
  std::size_t file = 0;
  std::int64_t line = 0;

  /// A file's index differs from run to run.
  static void Fields(auto& self, auto& visit) { visit(self.line); }
};

/// All that a cell could be, as a set of bits. They depend on the cell and the options alone, so
/// a count of cells by their traits settles a column's type in whatever order the cells came.
using Traits = std::uint32_t;

namespace trait {

// A cell that is not missing has exactly one of these.
inline constexpr Traits kValue = 1U << 0;
inline constexpr Traits kNullWord = 1U << 1;
inline constexpr Traits kQuotedNull = 1U << 2;  ///< `""` or `"NA"`: a value only among text.

inline constexpr Traits kBoolean = 1U << 3;
inline constexpr Traits kObject = 1U << 4;
inline constexpr Traits kArray = 1U << 5;
inline constexpr Traits kJsonString = 1U << 6;

// What the cell is if the decimal mark is a point, and if it is a comma.
inline constexpr Traits kPointNumber = 1U << 7;
inline constexpr Traits kCommaNumber = 1U << 8;
inline constexpr Traits kPointFraction = 1U << 9;
inline constexpr Traits kCommaFraction = 1U << 10;
inline constexpr Traits kPointUnfit = 1U << 11;  ///< A number, but not of the pinned type.
inline constexpr Traits kCommaUnfit = 1U << 12;
inline constexpr Traits kDoubtfulNumber = 1U << 13;  ///< `1.234`, `1,234`: no proof of the mark.
inline constexpr Traits kBeyondBigint = 1U << 14;
inline constexpr Traits kLeadingZero = 1U << 15;

// Whether the cell is a date if days come before months, and if after. `2024-01-31` has both.
inline constexpr Traits kDayFirst = 1U << 16;
inline constexpr Traits kMonthFirst = 1U << 17;
inline constexpr Traits kDoubtfulDate = 1U << 18;  ///< The two orders give different days.
inline constexpr Traits kDottedDate = 1U << 19;
inline constexpr Traits kShortYear = 1U << 20;  ///< `1/31/24`: no date without a pattern.
inline constexpr Traits kTimeOfDay = 1U << 21;

inline constexpr Traits kLongInteger = 1U << 22;  ///< Of more digits than a double keeps.
inline constexpr int kDigitsOfDouble = 15;

}  // namespace trait
}  // namespace fireline::text
